#include "codegen/parameters.hpp"

#include <utility>

#include "ir/diagnostics.hpp"

namespace vkfuse::detail {

std::string Parameters::address(const std::string& name, int binding) {
  ensure(words_.size() == 2 * addresses_.size(), "addresses come first");
  addresses_.push_back({next_word(), binding});
  words_.resize(words_.size() + 2);
  append(members_, "  uvec2 ", name, ";\n");
  return name;
}

void Parameters::bounds(const std::string& name, int binding) {
  bounds_.push_back({next_word(), binding});
  words_.resize(words_.size() + 2);
  append(members_, "  uint ", name, "_first;\n  uint ", name, "_last;\n");
}

std::string Parameters::scalar(int number, DType dtype) {
  const auto word = [&](bool high) {
    const std::string name = cat("scalar", scalars_.size());
    scalars_.push_back({next_word(), number, high});
    words_.push_back(0);
    append(members_, "  uint ", name, ";\n");
    return name;
  };
  std::string& bits = names_[{"scalar", number, 0}];
  if (bits.empty()) {
    bits = word(false);
    if (info(dtype).bytes == 8) bits = cat("packUint2x32(uvec2(", bits, ", ", word(true), "))");
  }
  return bits;
}

std::string Parameters::size(const char* role, std::int64_t value, std::int64_t owner) {
  std::string& name = names_[{role, value, owner}];
  if (name.empty()) {
    name = cat(role, next_word());
    words_.push_back(static_cast<std::uint32_t>(value));
    append(members_, "  uint ", name, ";\n");
  }
  return name;
}

std::string Parameters::finish(Shader& shader, const DeviceLimits& limits) {
  const auto bytes = static_cast<std::int64_t>(words_.size() * sizeof(std::uint32_t));
  ensure(bytes <= 16384, "a kernel's parameters fit the smallest uniform buffer");
  shader.parameters_in_buffer = bytes > limits.max_push_constant_bytes;
  shader.parameters = std::move(words_);
  shader.scalars = std::move(scalars_);
  shader.addresses = std::move(addresses_);
  shader.bounds = std::move(bounds_);
  const std::string place =
      shader.parameters_in_buffer ? cat("binding = ", shader.descriptors.size()) : "push_constant";
  return cat("layout(", place, ") uniform Parameters {\n", members_, "};\n");
}

}  // namespace vkfuse::detail

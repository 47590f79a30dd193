#include "codegen/buffers.hpp"

#include "absl/strings/substitute.h"

namespace vkfuse::detail {
namespace {

constexpr const char* kInt64 = "GL_EXT_shader_explicit_arithmetic_types_int64";

}  // namespace

// On lavapipe, a load or store whose address differs between lanes is a loop over the lanes for each
// component. So 64-bit components halve the cost. And it loads from one address for the whole subgroup at
// full speed, so each lane reads its neighbours' vectors too and keeps its own: LLVM turns that into a few
// wide loads.
bool Buffers::loads_runs(const DeviceLimits& limits) {
  return limits.cpu && limits.int64 && limits.device_addresses && limits.subgroup_size > 1 &&
         limits.readable_slack >= limits.subgroup_size * kStorageGranule;
}

Buffers::Buffers(const Kernel& kernel, const DeviceLimits& limits, Writer& out, Parameters& parameters,
                 Shader& shader)
    : limits_(&limits), out_(&out) {
  for (int id = 0; id < std::ssize(kernel.bindings); ++id) {
    const Binding& binding = kernel.bindings[id];
    Access access{cat(binding.read ? "in" : "", binding.written ? "out" : "", id), -1, ""};
    if (binding.bytes > limits.max_binding_bytes || loads_runs(limits)) {
      parameters.address(access.name, id);
    } else {
      access.descriptor = static_cast<int>(shader.descriptors.size());
      shader.descriptors.push_back(id);
    }
    if (!binding.written) access.qualifier = "readonly ";
    accesses_.push_back(std::move(access));
  }
}

Buffers::View Buffers::vector_view(DType dtype) const {
  if (info(dtype).bytes == 1) return kWords;
  if (!limits_->cpu || !limits_->int64) return {"Vectors", "uvec4", 16};
  out_->require(kInt64);
  return {"Pairs", "u64vec2", 16};
}

std::string Buffers::pointer_type(View view) {
  out_->require("GL_EXT_buffer_reference");
  out_->require("GL_EXT_buffer_reference_uvec2");
  out_->declare(
      absl::Substitute("layout(buffer_reference, buffer_reference_align = $0) buffer $1 { $2 at[]; };",
                       view.bytes, view.name, view.type));
  return view.name;
}

std::string Buffers::array(int binding, View view) {
  const Access& access = accesses_[binding];
  if (access.descriptor < 0) return cat(pointer_type(view), "(", access.name, ").at");
  const std::string name = cat(access.name, "_", view.type);
  out_->declare(absl::Substitute("layout(binding = $0) $1buffer $2$0 { $3 $4[]; };", access.descriptor,
                                 access.qualifier, view.name, view.type, name));
  return name;
}

// The elements in one word of a vector view.
std::string Buffers::unpack(View view, const std::string& word) {
  const std::string_view type = view.type;
  if (type == "uvec4") return word;
  out_->declare(type == "uint"
                    ? "uvec4 unpack(uint bytes) { return (uvec4(bytes) >> uvec4(0, 8, 16, 24)) & 0xFFu; }"
                    : "uvec4 unpack(u64vec2 pairs) { return uvec4(unpackUint2x32(pairs.x), "
                      "unpackUint2x32(pairs.y)); }");
  return cat("unpack(", word, ")");
}

std::string Buffers::load_element(int binding, DType dtype, const std::string& element) {
  const std::string words = array(binding, kWords);
  if (info(dtype).bytes == 4) return cat(words, "[", element, "]");
  return absl::Substitute("($0[$1 >> 2u] >> ($1 & 3u) * 8u) & 0xFFu", words, element);
}

std::string Buffers::load_vector(int binding, DType dtype, const std::string& vector) {
  const View view = vector_view(dtype);
  return unpack(view, cat(array(binding, view), "[", vector, "]"));
}

std::string Buffers::load_run(int binding, DType dtype, const std::string& first) {
  const View view = vector_view(dtype);
  out_->require(kInt64);
  out_->require("GL_EXT_control_flow_attributes");
  out_->declare(
      absl::Substitute("$1 own_of_$1_run(uvec2 address, uint first) {\n"
                       "  $0 run = $0(packUint2x32(address) + uint64_t(first) * $2u);\n"
                       "  $1 own = run.at[0];\n"
                       "  [[unroll]] for (uint lane = 1u; lane < $3u; ++lane) {\n"
                       "    $1 other = run.at[lane];\n"
                       "    own = gl_SubgroupInvocationID == lane ? other : own;\n"
                       "  }\n"
                       "  return own;\n"
                       "}",
                       pointer_type(view), view.type, view.bytes, limits_->subgroup_size));
  return unpack(view, cat("own_of_", view.type, "_run(", accesses_[binding].name, ", ", first, ")"));
}

std::string Buffers::store_element(int binding, DType dtype, const std::string& element,
                                   const std::string& bits) {
  const std::string words = array(binding, kWords);
  if (info(dtype).bytes == 4) return cat(words, "[", element, "] = ", bits, ";");
  // Other invocations own the other bytes of the word.
  return absl::Substitute(
      "{ atomicAnd($0[$1 >> 2u], ~(0xFFu << ($1 & 3u) * 8u)); atomicOr($0[$1 >> 2u], $2 << ($1 & 3u) * 8u); "
      "}",
      words, element, bits);
}

std::string Buffers::store_vector(int binding, DType dtype, const std::string& vector,
                                  const std::string& bits) {
  const View view = vector_view(dtype);
  const std::string_view type = view.type;
  std::string word = bits;
  if (type == "uint") {
    out_->declare("uint pack_bytes(uvec4 v) { return v.x | v.y << 8u | v.z << 16u | v.w << 24u; }");
    word = cat("pack_bytes(", bits, ")");
  } else if (type == "u64vec2") {
    out_->declare("u64vec2 pack_pairs(uvec4 v) { return u64vec2(packUint2x32(v.xy), packUint2x32(v.zw)); }");
    word = cat("pack_pairs(", bits, ")");
  }
  return cat(array(binding, view), "[", vector, "] = ", word, ";");
}

}  // namespace vkfuse::detail

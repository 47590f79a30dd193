#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "codegen/spirv.hpp"

namespace vkfuse::detail::vulkan {

/// Wide enough to stand for the bytes it came from.
using Digest = std::array<std::uint64_t, 2>;
Digest digest(std::string_view bytes);

/// Compiled kernels, one to a file, shared by threads and processes. Whatever goes wrong is only a miss.
class DiskCache {
 public:
  static constexpr std::uintmax_t kCapacity = std::uintmax_t{128} << 20U;

  /// An empty `folder` keeps nothing. Entries of another `compiler` are never found.
  DiskCache(std::filesystem::path folder, std::string compiler, std::uintmax_t capacity = kCapacity);

  [[nodiscard]] std::optional<Spirv> find(const std::string& glsl) const;
  /// Evicts the least recently used entries once there are `capacity` bytes of them.
  void store(const std::string& glsl, const Spirv& spirv);

 private:
  [[nodiscard]] Digest key_of(const std::string& glsl) const;
  [[nodiscard]] std::filesystem::path path_of(const Digest& key) const;
  void account_for(std::uintmax_t bytes);

  std::filesystem::path folder_;
  std::string compiler_;
  std::uintmax_t capacity_;

  std::mutex mutex_;
  std::uintmax_t allowance_ = 0;  // bytes that we may store before measuring the folder again
};

}  // namespace vkfuse::detail::vulkan

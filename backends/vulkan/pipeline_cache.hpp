#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <mutex>
#include <tuple>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "backends/vulkan/disk_cache.hpp"
#include "backends/vulkan/logical_device.hpp"
#include "codegen/shader.hpp"

namespace vkfuse::detail::vulkan {

/// A compiled kernel. The cache, executables and unfinished commands share it.
struct Pipeline {
  Owned<VkDescriptorSetLayout> set_layout;
  Owned<VkPipelineLayout> layout;
  Owned<VkPipeline> handle;
  bool parameters_in_buffer = false;
  std::string label;  ///< For profilers and debuggers.
};

/// Finds a shader's pipeline: in memory, else from SPIR-V on disk, else by compiling. There is no
/// `VkPipelineCache`, since drivers keep their own, and trust whatever bytes they are handed as one.
class PipelineCache {
 public:
  static constexpr std::size_t kCapacity = 1024;

  PipelineCache(LogicalDevice& device, std::filesystem::path folder, std::size_t capacity = kCapacity);

  /// Any thread may call it, and several may compile at once.
  std::shared_ptr<const Pipeline> get(const Shader& shader);

  /// The user's source, which is compiled before its pipeline is wanted: from memory, from disk or by
  /// `compile`.
  Spirv spirv_for_user(const std::string& glsl, absl::FunctionRef<Spirv()> compile);

  /// Null unless it is in memory.
  std::shared_ptr<const Pipeline> find(const Shader& shader);

  /// Runs of glslang.
  [[nodiscard]] std::uint64_t compiles() const { return compiles_; }

 private:
  /// The source, and the layout that it was given: descriptors, and words of push constants.
  using Key = std::tuple<Digest, std::size_t, std::size_t>;
  struct Entry {
    std::shared_ptr<const Pipeline> pipeline;
    std::uint64_t last_use = 0;
  };

  Spirv spirv_for(const std::string& glsl, absl::FunctionRef<Spirv()> compile);

  static Key key_of(const Shader& shader);

  LogicalDevice& device_;
  DiskCache disk_;
  std::size_t capacity_;
  std::atomic<std::uint64_t> compiles_ = 0;

  std::mutex mutex_;
  absl::flat_hash_map<Key, Entry> entries_;
  absl::flat_hash_map<Digest, Spirv> users_;
  std::uint64_t clock_ = 0;
};

}  // namespace vkfuse::detail::vulkan

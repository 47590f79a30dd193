#pragma once

// What stands behind a C handle. A handle is a number, never an address, and no number is given out twice: so
// one that is freed, of another kind or made up is simply not found.

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <new>
#include <optional>
#include <utility>

#include "absl/container/flat_hash_map.h"

namespace vkfuse::c_api {

/// What a handle stands for. The last four are weak scalars, which are in no table.
enum class Kind : std::uint8_t {
  Tensor,
  Device,
  Text,
  Generator,
  Buffer,
  Event,
  Stream,
  Sequence,
  Kernel,
  Function,
  Mapping,
  File,
  Bool,
  Signed,
  Unsigned,
  Real
};

/// A handle is a mark that small numbers and addresses lack, its kind, and then a serial number.
inline constexpr std::uint64_t kMark = 0xF5;
inline constexpr unsigned kKindShift = 48;
constexpr std::uint64_t first_id(Kind kind) {
  return (kMark << 8U | static_cast<std::uint64_t>(kind)) << kKindShift;
}

/// Throws, saying why `id` is not a live handle of that kind.
[[noreturn]] void refuse_handle(std::uint64_t id, Kind expected);

/// The live handles of one kind. `Object` is a counted reference, so a call keeps what it uses alive even if
/// another thread frees the handle meanwhile.
template <class Object, Kind OfKind>
class Table {
 public:
  static constexpr Kind kKind = OfKind;

  template <class From>
  static std::uint64_t add(From&& object) {
    const std::uint64_t id = instance().next_.fetch_add(1, std::memory_order_relaxed);
    Shard& shard = shard_of(id);
    const std::scoped_lock lock(shard.mutex);
    shard.objects.emplace(id, Object(std::forward<From>(object)));
    return id;
  }

  static Object get(std::uint64_t id) {
    Shard& shard = shard_of(id);
    const std::scoped_lock lock(shard.mutex);
    const auto found = shard.objects.find(id);
    if (found == shard.objects.end()) refuse_handle(id, OfKind);
    return found->second;
  }

  /// Frees a handle. Its object, if it had one, is destroyed after the lock, since that may take long.
  static std::optional<Object> take(std::uint64_t id) noexcept {
    Shard& shard = shard_of(id);
    const std::scoped_lock lock(shard.mutex);
    auto node = shard.objects.extract(id);
    return node.empty() ? std::nullopt : std::optional(std::move(node.mapped()));
  }

 private:
  struct alignas(64) Shard {
    std::mutex mutex;
    absl::flat_hash_map<std::uint64_t, Object> objects;
  };

  /// Never destroyed: finalizers and exit handlers free handles after the static destructors have run.
  static Table& instance() noexcept {
    alignas(Table) static std::byte storage[sizeof(Table)];
    static auto* const table = new (storage) Table;
    return *table;
  }
  static Shard& shard_of(std::uint64_t id) noexcept { return instance().shards_[id % kShards]; }

  static constexpr std::size_t kShards = 32;
  std::array<Shard, kShards> shards_;
  std::atomic<std::uint64_t> next_ = first_id(OfKind);
};

}  // namespace vkfuse::c_api

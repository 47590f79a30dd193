#pragma once

#include <cstdint>
#include <map>
#include <tuple>

#include "tests/support/strict/hazards.hpp"

namespace vkfuse::test {

/// Which storage lay where, and when. Commands reach Vulkan long after they are queued, so a place may have
/// had several owners since.
class StorageHistory {
 public:
  static constexpr Serial kNever = ~Serial{0};

  struct Storage {
    Extent extent;
    Serial replaced_after = kNever;
    Serial first_use = kNever;  ///< Zero if the host filled it.
    bool mapped = false;        ///< The user may write it at any time.
    std::uint64_t age = 0;
  };

  /// `extent` has a new owner after command `serial`. No command up to `submitted` will be asked about again.
  void add(const Extent& extent, Serial serial, Serial submitted) {
    auto old = storages_.lower_bound({extent.buffer, extent.begin, 0});
    while (old != storages_.end() && old->second.extent.overlaps(extent)) {
      Serial& replaced_after = old->second.replaced_after;
      if (replaced_after == kNever) replaced_after = serial;
      old = replaced_after <= submitted ? storages_.erase(old) : std::next(old);
    }
    storages_[{extent.buffer, extent.begin, serial}] = {.extent = extent, .age = ++added_};
  }

  /// The storage that holds byte `at` for command `serial`, or now for `kNever`. Null if there is none.
  Storage* find(VkBuffer buffer, std::int64_t at, Serial serial) {
    Storage* newest = nullptr;
    for (auto entry = storages_.lower_bound({buffer, at, serial}); entry != storages_.begin();) {
      Storage& storage = (--entry)->second;
      if (storage.extent.buffer != buffer) break;
      const bool there = std::get<2>(entry->first) < serial && serial <= storage.replaced_after;
      if (there && storage.extent.begin == at) return &storage;
      if (there && at < storage.extent.end && (newest == nullptr || storage.age > newest->age))
        newest = &storage;
    }
    return newest;
  }

  void forget(VkBuffer buffer) {
    std::erase_if(storages_, [&](const auto& entry) { return entry.second.extent.buffer == buffer; });
  }

 private:
  std::map<std::tuple<VkBuffer, std::int64_t, Serial>, Storage> storages_;
  std::uint64_t added_ = 0;
};

}  // namespace vkfuse::test

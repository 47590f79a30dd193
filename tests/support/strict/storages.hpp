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
  };

  /// `extent` has a new owner after command `serial`. No command up to `submitted` will be asked about again.
  void add(const Extent& extent, Serial serial, Serial submitted) {
    auto old = storages_.lower_bound({extent.buffer, extent.begin, 0});
    while (old != storages_.end() && old->second.extent.overlaps(extent)) {
      Serial& replaced_after = old->second.replaced_after;
      if (replaced_after == kNever) replaced_after = serial;
      old = replaced_after <= submitted ? storages_.erase(old) : std::next(old);
    }
    storages_[{extent.buffer, extent.begin, serial}] = {.extent = extent};
  }

  /// The storage that starts at `begin` for command `serial`, or now for `kNever`. Null if there is none.
  Storage* find(VkBuffer buffer, std::int64_t begin, Serial serial) {
    const auto next = storages_.lower_bound({buffer, begin, serial});
    if (next == storages_.begin()) return nullptr;
    Storage& storage = std::prev(next)->second;
    const bool here = storage.extent.buffer == buffer && storage.extent.begin == begin;
    return here && serial <= storage.replaced_after ? &storage : nullptr;
  }

  void forget(VkBuffer buffer) {
    std::erase_if(storages_, [&](const auto& entry) { return entry.second.extent.buffer == buffer; });
  }

 private:
  std::map<std::tuple<VkBuffer, std::int64_t, Serial>, Storage> storages_;
};

}  // namespace vkfuse::test

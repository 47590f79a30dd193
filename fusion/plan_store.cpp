#include "fusion/plan_store.hpp"

#include <iterator>

namespace vkfuse::detail {

std::shared_ptr<const Executable> ExecutionPlanStore::find(const Trace& trace, std::uint64_t hash) {
  const std::scoped_lock lock(mutex_);
  const auto found = by_hash_.find(hash);
  if (found == by_hash_.end() || found->second->executable->trace != trace) return nullptr;
  entries_.splice(entries_.begin(), entries_, found->second);
  return found->second->executable;
}

void ExecutionPlanStore::insert(std::uint64_t hash, std::shared_ptr<const Executable> executable) {
  const std::size_t bytes = executable->trace.bytes();
  Entries added = {{hash, std::move(executable)}};
  Entries evicted;  // destroyed after the lock is released: that may call into the driver
  const std::scoped_lock lock(mutex_);

  // Another thread planned the same trace meanwhile, or two traces collide. Either way the newer one stays.
  if (const auto found = by_hash_.find(hash); found != by_hash_.end()) evict(found->second, evicted);
  by_hash_.emplace(hash, added.begin());
  entries_.splice(entries_.begin(), added);
  key_bytes_ += bytes;
  while (entries_.size() > 1 && (entries_.size() > capacity_.plans || key_bytes_ > capacity_.key_bytes)) {
    evict(std::prev(entries_.end()), evicted);
  }
}

std::size_t ExecutionPlanStore::size() const {
  const std::scoped_lock lock(mutex_);
  return entries_.size();
}

void ExecutionPlanStore::evict(Entries::iterator entry, Entries& evicted) {
  key_bytes_ -= entry->executable->trace.bytes();
  by_hash_.erase(entry->hash);
  evicted.splice(evicted.end(), entries_, entry);
}

}  // namespace vkfuse::detail

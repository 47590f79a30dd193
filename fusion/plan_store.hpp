#pragma once

#include <cstddef>
#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "fusion/execution_plan.hpp"

namespace vkfuse::detail {

/// A plan, with whatever a backend derived from it.
struct Executable {
  explicit Executable(ExecutionPlan planned) : plan(std::move(planned)) {}
  Executable(const Executable&) = delete;
  Executable& operator=(const Executable&) = delete;
  virtual ~Executable() = default;

  ExecutionPlan plan;
  Trace trace;  ///< What it was planned for. The runtime fills this in.
};

/// The plans of one device, shared by its threads. The least recently used go when it is full.
class ExecutionPlanStore {
 public:
  struct Capacity {
    std::size_t plans = 2048;
    std::size_t key_bytes = std::size_t{8} << 20U;  ///< A plan's size follows its trace's.
  };

  ExecutionPlanStore() = default;
  explicit ExecutionPlanStore(Capacity capacity) : capacity_(capacity) {}

  /// The plan for exactly this trace, or null. `hash` is its fingerprint.
  std::shared_ptr<const Executable> find(const Trace& trace, std::uint64_t hash);
  void insert(std::uint64_t hash, std::shared_ptr<const Executable> executable);
  [[nodiscard]] std::size_t size() const;

 private:
  struct Entry {
    std::uint64_t hash;
    std::shared_ptr<const Executable> executable;
  };
  using Entries = std::list<Entry>;

  void evict(Entries::iterator entry, Entries& evicted);

  Capacity capacity_;
  mutable std::mutex mutex_;
  Entries entries_;  // most recently used first
  absl::flat_hash_map<std::uint64_t, Entries::iterator> by_hash_;
  std::size_t key_bytes_ = 0;
};

}  // namespace vkfuse::detail

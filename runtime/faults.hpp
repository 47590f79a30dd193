#pragma once

// Errors that are found on the device. Each sticks to one result and to all that is computed from it.

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "vkfuse/tensor.hpp"

namespace vkfuse::detail {

struct Value;

/// The checks that a value depends on. Immutable, and shared between values.
struct Faults;
using SharedFaults = std::shared_ptr<const Faults>;

/// Makes reading `indices`, which has just been recorded and is not shared yet, throw `OutOfRange` for the
/// operation `name` (a literal) unless `flag` is zero. That is one uint32: the bits of an int32 index that
/// lies outside an axis of `length`.
void attach_fault(const Tensor& indices, const char* name, Tensor flag, std::int64_t length);

/// The checks of both. Either may be null. May record operations, so the caller holds no stream's lock.
SharedFaults merge(const SharedFaults& a, const SharedFaults& b);

/// No checks, but not null, so that `record` takes its slow way.
SharedFaults no_faults();

/// The checks of a value that is about to be read. For the view of a buffer, those of its contents now.
SharedFaults faults_of(const char* name, const Value& value);

/// Queues the work of the checks, so that raising them later waits for nothing new.
void queue_checks(const SharedFaults& faults);

/// Waits for the checks, and throws for the first that failed.
void raise_faults(const SharedFaults& faults);

/// For one who has read their flags, and found them all zero: nobody need read them again.
void note_passed(const SharedFaults& faults);

/// While a function is recorded: stands for the checks that its source of this number has at each replay.
SharedFaults faults_of_source(std::size_t source);

/// How each replay makes the checks of one of a recorded function's results.
class FaultRecipe {
 public:
  struct Ingredients {
    std::span<const SharedFaults> sources;
    std::span<const Tensor> flags;   ///< As this replay computed them.
    std::vector<SharedFaults> made;  ///< For each flag, so that results share its check.
  };

  FaultRecipe() = default;
  /// Adds the flags that it needs to `flags`, unless they are there.
  FaultRecipe(const SharedFaults& faults, std::vector<Tensor>& flags);

  [[nodiscard]] SharedFaults make(Ingredients& ingredients) const;

 private:
  struct OwnCheck {
    const char* name;
    std::int64_t length;
    std::size_t flag;
  };

  std::vector<std::size_t> sources_;
  std::vector<OwnCheck> checks_;
};

}  // namespace vkfuse::detail

#pragma once

// Whether a plan can write one of its results straight into a buffer.

#include <optional>
#include <span>

#include "runtime/backend.hpp"

namespace vkfuse::detail {

class Runtime;

/// Where `eval_into` wants a result.
struct Destination {
  StorageRange range;
  bool whole = false;  ///< The range is all of its buffer.
};

/// One drain's attempt to put the result of `operation` in a destination. The planner knows nothing of it:
/// the destination takes the place of one of the plan's buffers, if the plan then still does the same.
class Redirection {
 public:
  /// `storages` are the trace's.
  Redirection(const Runtime& runtime, const Destination& destination, int operation, const Trace& trace,
              std::span<Storage* const> storages);

  /// If the trace reads the very buffer that it is to replace, lets the plan overwrite that input.
  bool offer_in_place(Trace& trace) const;
  /// The buffer of the plan that the destination can stand in for.
  [[nodiscard]] std::optional<int> buffer_in(const Executable& executable) const;

 private:
  [[nodiscard]] bool is_read_after_first_write(const ExecutionPlan& plan, int buffer) const;

  Destination destination_;
  int operation_;
  std::int64_t padded_bytes_;
  int own_ = -1;                  // the trace's storage that is the destination's
  std::vector<int> conflicting_;  // those through which the trace may read the destination's range
};

}  // namespace vkfuse::detail

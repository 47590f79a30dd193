#pragma once

#include <optional>
#include <string>

#include "backends/reference/array.hpp"
#include "runtime/memory.hpp"

namespace vkfuse::detail {

/// Says what a device must give for a program, with no error bound for the program as a whole.
///
/// It evaluates as the reference does. But each primitive whose floats may differ between devices is also run
/// alone on the device, checked against the reference, and then taken from there. So rounding never builds
/// up, and a `floor` or a comparison after it raises no false alarm.
class SecondOpinion {
 public:
  explicit SecondOpinion(Backend& device) : device_(device), memory_(device, kNoBudget) {}

  /// A `reference::Evaluator`.
  void evaluate(Op op, const reference::Step& step);

  struct Fault {
    Op op;
    std::string message;
  };
  /// The first primitive that was wrong even alone.
  [[nodiscard]] const std::optional<Fault>& fault() const { return fault_; }

  /// Empty if what a kernel stored is `expected`, which this computed. Otherwise, the first difference.
  [[nodiscard]] std::string difference(const reference::Array& actual,
                                       const reference::Array& expected) const;

 private:
  std::vector<std::vector<std::byte>> run_alone(Op op, const reference::Step& step);
  [[nodiscard]] bool keeps_specials(DType dtype) const;

  Backend& device_;
  Memory memory_;
  std::optional<Fault> fault_;
};

}  // namespace vkfuse::detail

#pragma once

#include <bitset>
#include <string>

#include "backends/reference/array.hpp"
#include "tests/support/primitive.hpp"

namespace vkfuse::test {

/// Says what a device must give, bit for bit, for any program, with no error bound for the program as a
/// whole.
///
/// Its own device is the reference, but for the primitives whose floats may differ between devices. It runs
/// each of those alone on the device under test too, checks the result against the reference's within that
/// primitive's bound, and goes on from it. So no error builds up, and a composite needs no bound of its own.
class Oracle {
 public:
  explicit Oracle(const Device& tested);
  Oracle(const Oracle&) = delete;
  Oracle& operator=(const Oracle&) = delete;

  /// Its tensors must not outlive this.
  [[nodiscard]] const Device& device() const { return device_; }

  struct Findings {
    std::string wrong;  ///< The first primitive that was out of its bound, if any.
    /// A result hung on NaN, infinity or the sign of a zero, on a device that does not promise to keep them.
    bool unspecified = false;
    std::bitset<detail::kOps.size()> primitives;  ///< Those that ran.
  };
  /// Runs what is pending, and returns what was found since the last call.
  Findings findings();

  /// Empty if a result of the tested device equals this one's bit for bit, but for the sign and payload of
  /// NaN, and the sign of zero on a device that does not promise to keep it. Otherwise, what differs.
  [[nodiscard]] std::string difference(const HostTensor& actual, const HostTensor& expected) const;

 private:
  void evaluate(detail::Op op, const detail::reference::Step& step);

  Device tested_;
  bool keeps_specials_;
  Findings findings_;
  Device device_;
};

}  // namespace vkfuse::test

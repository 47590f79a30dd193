#pragma once

// What most tests include: devices, data, and the assertions on tensors and errors.

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "tests/support/catch.hpp"
#include "tests/support/compare.hpp"
#include "tests/support/data.hpp"
#include "tests/support/devices.hpp"
#include "vkfuse/vkfuse.hpp"

namespace vkfuse::test {

/// Matches a tensor's type, shape and every value: `CHECK_THAT(x, Matches(int32, {2}, {4, 6}))`.
class Matches : public Catch::Matchers::MatcherBase<Tensor> {
 public:
  Matches(DType dtype, const Shape& shape, std::vector<double> values, const Tolerance& tolerance = {})
      : expected_{dtype, shape, std::move(values)}, tolerance_(tolerance) {}
  /// `expected` may be on any device.
  explicit Matches(const Tensor& expected, const Tolerance& tolerance = {})
      : expected_(download(expected)), tolerance_(tolerance) {}

  bool match(const Tensor& actual) const override;

 protected:
  std::string describe() const override;

 private:
  HostTensor expected_;
  Tolerance tolerance_;
  mutable std::string difference_;
};

/// Gives a program its inputs. The same calls give the same values on every device, and new ones in each
/// round.
class Inputs {
 public:
  Inputs(const Device& device, std::uint64_t round) : device_(device), random_(round) {}

  [[nodiscard]] const Device& device() const { return device_; }
  /// Of `random_values`.
  Tensor tensor(const Shape& shape, DType dtype = float32) {
    return upload(random_values(shape, dtype, random_), device_);
  }
  /// From 0.5 to 2.
  double real() { return random_.real(0.5, 2); }
  /// From 1 to 100.
  int integer() { return static_cast<int>(random_.integer(1, 100)); }

 private:
  Device device_;
  Random random_;
};

using Program = std::function<std::vector<Tensor>(Inputs&)>;

/// Checks a program's results against the reference: cold, and again with new scalars and buffers, when it
/// must hit stored plans and neither plan nor compile. All the results are evaluated in one drain.
void check_against_reference(const Program& program, const Tolerance& tolerance = {},
                             const Device& device = test_device());

/// The `Error` that `action` throws, if any.
std::optional<Error> error_of(const std::function<void()>& action);

}  // namespace vkfuse::test

/// Checks that an expression throws an `Error` with `ErrorCode::error_code` and a message that contains
/// `text`.
#define CHECK_FAILS(expression, error_code, text)                                               \
  do {                                                                                          \
    INFO(#expression);                                                                          \
    const auto thrown = vkfuse::test::error_of([&] { static_cast<void>(expression); });         \
    CHECK_THAT(thrown ? thrown->what() : "no error", Catch::Matchers::ContainsSubstring(text)); \
    CHECK((thrown && thrown->code() == vkfuse::ErrorCode::error_code));                         \
  } while (false)

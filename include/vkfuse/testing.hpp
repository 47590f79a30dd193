#pragma once

// Regression tests for code that uses vkfuse, in any test framework. Nothing here asserts: a check returns a
// `Verdict`, and throws only if it is misused.

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <iosfwd>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "vkfuse/device.hpp"
#include "vkfuse/export.hpp"
#include "vkfuse/tensor.hpp"

namespace vkfuse::testing {

/// Counts what a device does from now on, for every thread. Work that was pending is run first, uncounted.
class VKFUSE_API Counter {
 public:
  explicit Counter(const Device& device = default_device());

  /// Runs what is pending, and returns by how much each counter has grown. A result that has been dropped is
  /// never computed. `live_bytes`, `peak_bytes` and `reserved_bytes` are levels, and are the device's own.
  [[nodiscard]] Stats stats() const;

 private:
  Device device_;
  Stats start_;
};

/// What `code()` costs, as a `Counter` sees it. Whatever it returns is held until it has been computed.
template <class Code>
Stats count(Code&& code, const Device& device = default_device()) {
  const Counter counter(device);
  if constexpr (std::is_void_v<std::invoke_result_t<Code&>>) {
    code();
    return counter.stats();
  } else {
    [[maybe_unused]] const auto& results = code();
    return counter.stats();
  }
}

/// The outcome of a check. It converts to `bool`, and prints its message.
struct Verdict {
  bool passed = true;
  std::string message;  ///< What was found, for people.

  explicit operator bool() const { return passed; }
};

VKFUSE_API std::ostream& operator<<(std::ostream& out, const Verdict& verdict);

/// A float may be off by `atol + rtol * |expected|`, plus `ulps` units in its last place. Other types must be
/// equal. If no field is set, `rtol` and `atol` are both 1e-10 for float64, 1e-4 for float32, 4e-3 for
/// float16 and 3e-2 for bfloat16. Otherwise those left out are 0.
struct Tolerance {
  std::optional<double> rtol = std::nullopt;
  std::optional<double> atol = std::nullopt;
  std::optional<double> ulps = std::nullopt;
};

/// A verdict on values, with the worst element: the one that is off by the most times its tolerance.
struct Comparison : Verdict {
  std::int64_t mismatches = 0;      ///< Elements out of tolerance; all, if the shapes or types differ.
  std::size_t result = 0;           ///< Which of a function's results has the worst element.
  std::vector<std::int64_t> index;  ///< Its position on each axis.
  double actual = 0;
  double expected = 0;
};

/// Reads two tensors, which may be on different devices, and compares their types, shapes and elements. NaN
/// matches NaN, a denormal may have become zero, and a zero must have the right sign unless there is an
/// `atol`.
VKFUSE_API Comparison compare(const Tensor& actual, const Tensor& expected, const Tolerance& tolerance = {});

/// Code under test. It makes any further tensors on the device of its inputs.
using Function = std::function<std::vector<Tensor>(std::span<const Tensor> inputs)>;

/// Calls `function` on `inputs`, and on copies of them on the reference backend, and compares the results.
VKFUSE_API Comparison compare_with_reference(const Function& function, const std::vector<Tensor>& inputs,
                                             const Tolerance& tolerance = {});
/// The same, for a function with one result.
VKFUSE_API Comparison compare_with_reference(const std::function<Tensor(std::span<const Tensor>)>& function,
                                             const std::vector<Tensor>& inputs,
                                             const Tolerance& tolerance = {});

/// The keyword arguments of `match_snapshot`.
struct SnapshotOptions {
  /// `VKFUSE_UPDATE_SNAPSHOTS`: write the file and its folders, and pass.
  std::optional<bool> update = std::nullopt;
};

/// Compares `text`, such as `explain` gives, with a file. If they differ, the message is a unified diff. A
/// missing file fails too.
VKFUSE_API Verdict match_snapshot(std::string_view text, const std::filesystem::path& file,
                                  const SnapshotOptions& options = {});

}  // namespace vkfuse::testing

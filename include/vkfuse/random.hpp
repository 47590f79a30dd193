#pragma once

// Each element is a function of the generator's state at the call and of its own row-major position. So a
// draw takes no memory until it is held, fuses into whatever reads it, and does not depend on the order of
// reads or on the device (but for the rounding of `normal`). Not for cryptography.

#include <cstdint>
#include <mutex>
#include <optional>

#include "vkfuse/device.hpp"
#include "vkfuse/export.hpp"
#include "vkfuse/scalar.hpp"
#include "vkfuse/tensor.hpp"

namespace vkfuse {

namespace detail {
struct GeneratorAccess;
}  // namespace detail

namespace random {

/// Gives each draw a key of its own. It lives on the host, serves any device, and any thread may use it.
class VKFUSE_API Generator {
 public:
  /// All that later draws depend on.
  struct State {
    std::uint64_t seed = 0;
    std::uint64_t draws = 0;  ///< How many have been made. A call with bad arguments makes none.

    friend bool operator==(const State&, const State&) = default;
  };

  explicit Generator(std::uint64_t seed = 0) noexcept : state_{.seed = seed, .draws = 0} {}

  /// The state now.
  [[nodiscard]] State state() const;
  /// Goes on from a state that was read earlier, from this generator or another.
  void set_state(const State& state);

 private:
  friend struct detail::GeneratorAccess;

  mutable std::mutex mutex_;
  State state_;
};

/// The generator that serves where none is given. Its seed is 0 until it is set.
VKFUSE_API Generator& default_generator();
/// Starts the default generator afresh.
VKFUSE_API void seed(std::uint64_t seed);

/// The keyword arguments of `uniform`.
struct UniformOptions {
  double low = 0;                             ///< Both ends are first rounded to the type.
  double high = 1;                            ///< Above `low`, and never returned.
  std::optional<DType> dtype = std::nullopt;  ///< A floating-point type. Default: float32.
  Device device = default_device();
  Generator* generator = nullptr;  ///< Default: `default_generator()`.
};

/// Values spread evenly from `low` up to, but without, `high`.
VKFUSE_API Tensor uniform(const Shape& shape, const UniformOptions& options = {});

/// The keyword arguments of `normal`.
struct NormalOptions {
  double loc = 0;                             ///< The mean.
  double scale = 1;                           ///< The standard deviation. Not negative.
  std::optional<DType> dtype = std::nullopt;  ///< A floating-point type. Default: float32.
  Device device = default_device();
  Generator* generator = nullptr;  ///< Default: `default_generator()`.
};

/// Normally distributed values. All are finite: those past the type's range become its extremes.
VKFUSE_API Tensor normal(const Shape& shape, const NormalOptions& options = {});

/// The keyword arguments of `integers`.
struct IntegersOptions {
  std::optional<DType> dtype = std::nullopt;  ///< An integer type. Default: int32.
  Device device = default_device();
  Generator* generator = nullptr;  ///< Default: `default_generator()`.
  bool endpoint = false;           ///< Whether `high` can be returned too.
};

/// Integers spread evenly from `low` up to, but without, `high`, which may be one past the type's range.
VKFUSE_API Tensor integers(Scalar low, Scalar high, const Shape& shape, const IntegersOptions& options = {});

/// The keyword arguments of `bernoulli`.
struct BernoulliOptions {
  std::optional<Device> device = std::nullopt;  ///< Default: that of a tensor `p`, or `default_device()`.
  Generator* generator = nullptr;               ///< Default: `default_generator()`.
};

/// Bools that are true with probability `p`, rounded down to a multiple of 2^-32: a scalar from 0 to 1, or a
/// tensor that broadcasts to `shape`, in which values above 1 count as 1, and NaN and negative ones as 0.
VKFUSE_API Tensor bernoulli(TensorOrScalar p, const Shape& shape, const BernoulliOptions& options = {});

}  // namespace random
}  // namespace vkfuse

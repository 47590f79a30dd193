#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "ir/op.hpp"
#include "ir/shape.hpp"

namespace vkfuse::detail {

struct CustomProgram;

/// Names a value by its slot in the stream's window, never by address, so that equal code gives equal bytes.
class Operand {
 public:
  enum class Source : std::uint8_t { None, Result, Input, Scalar };
  static constexpr std::size_t kSlots = 1U << 14U;

  constexpr Operand() = default;
  constexpr Operand(Source source, std::size_t slot)
      : bits_(static_cast<std::uint16_t>((static_cast<std::size_t>(source) * kSlots) + slot)) {}

  [[nodiscard]] constexpr Source source() const { return static_cast<Source>(bits_ / kSlots); }
  /// An index into `Trace::operations`, `inputs` or `scalars`, as the source says.
  [[nodiscard]] constexpr std::size_t slot() const { return bits_ % kSlots; }

 private:
  std::uint16_t bits_ = 0;
};

inline constexpr std::size_t kMaxOperands = 4;

/// One recorded operation. Its result's shape and then its attributes are in `Trace::words`.
struct OperationDescription {
  Op op;
  DType dtype;
  std::uint8_t rank;
  std::uint8_t attribute_count;
  std::uint32_t first_word;
  std::array<Operand, kMaxOperands> operands;
};

/// A tensor that was in memory before the trace. Its shape, strides and offset are in `Trace::words`.
struct InputDescription {
  DType dtype;
  std::uint8_t rank;
  std::uint16_t storage;  ///< An index into `Trace::storages`. Inputs that share one alias each other.
  std::uint32_t first_word;
};

/// A buffer that inputs lie in.
struct StorageDescription {
  std::uint32_t bytes;
  std::uint32_t overwritable;  ///< 1 if nothing but this trace can see it, otherwise 0.
};

// Traces are hashed and compared as bytes.
static_assert(sizeof(OperationDescription) == 16 &&
              std::has_unique_object_representations_v<OperationDescription>);
static_assert(sizeof(InputDescription) == 8 && sizeof(StorageDescription) == 8);

/// A stream's window at a drain: everything a plan depends on, and so the key it is stored under. Scalars'
/// values and the buffers themselves sit beside it. No tensor in a trace is empty.
struct Trace {
  std::vector<OperationDescription> operations;
  std::vector<std::uint8_t> held;  ///< For each operation, whether a tensor still refers to its result.
  std::vector<InputDescription> inputs;
  std::vector<StorageDescription> storages;
  std::vector<DType> scalars;  ///< A scalar operand has the shape of a scalar.
  std::vector<std::int64_t> words;
  /// The user's code that operations name by its `id`, which is why it is no part of the key.
  std::vector<std::shared_ptr<const CustomProgram>> programs;

  [[nodiscard]] Shape shape(Operand operand) const;
  [[nodiscard]] DType dtype(Operand operand) const;
  [[nodiscard]] Shape shape(const OperationDescription& operation) const;
  [[nodiscard]] std::span<const std::int64_t> attributes(const OperationDescription& operation) const;
  [[nodiscard]] Layout layout(const InputDescription& input) const;

  /// Empties it and keeps its capacity.
  void clear();
  /// The bytes that it takes as a key.
  [[nodiscard]] std::size_t bytes() const;

  friend bool operator==(const Trace& a, const Trace& b);
};

/// A hash of the trace's bytes; the same in every process.
std::uint64_t fingerprint(const Trace& trace);

/// Throws `ErrorCode::Internal` unless every operation follows the op table's rules.
void verify(const Trace& trace);

std::string describe(const Trace& trace);

}  // namespace vkfuse::detail

#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "runtime/runtime.hpp"
#include "runtime/tape.hpp"
#include "vkfuse/sequence.hpp"

namespace vkfuse::detail {

/// What a `Sequence` shares: a function's tape, and where its parameters and results are on it.
struct Recording {
 public:
  /// Calls `function` with this thread's operations going onto the tape, and compiles them.
  Recording(const char* name, Runtime& runtime, Tape::Purpose purpose, const Sequence::Function& function,
            std::span<const Parameter> parameters);

  [[nodiscard]] Runtime& runtime() const { return *runtime_; }
  [[nodiscard]] std::span<const Parameter> parameters() const { return parameters_; }
  [[nodiscard]] std::size_t result_count() const { return result_count_; }

  /// Takes a tensor for each parameter (null for a number), and the numbers in their order, all checked.
  [[nodiscard]] std::vector<Tensor> replay(std::span<const Tensor* const> tensors,
                                           std::span<const ScalarBits> numbers) const;

 private:
  struct Result {
    ValueType type;
    int slot;
    Layout layout;
    FaultRecipe faults;
  };

  void make_stand_ins(const char* name, Stream& stream, std::vector<Tensor>& stand_ins);
  void keep_results(const char* name, Stream& stream, std::vector<Tensor> results);
  void reserve_memory() const;
  [[nodiscard]] StorageRef bind(const Tensor& tensor, int slot, Dispatcher& dispatcher) const;
  void pass_on_faults(std::span<const SharedFaults> sources, std::vector<Tensor>& results) const;

  std::shared_ptr<Runtime> runtime_;  // first, so that it goes last
  std::vector<Parameter> parameters_;
  std::vector<int> parameter_slots_;
  Tape tape_;
  std::vector<Result> results_;  // the function's, and then the flags of their checks
  std::size_t result_count_ = 0;
  std::vector<FaultRecipe> buffer_faults_;
  mutable std::atomic<std::uint64_t> turns_ = 0;
};

}  // namespace vkfuse::detail

#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "autodiff/step.hpp"

namespace vkfuse::detail::autodiff {

/// A forward pass that has ended. Values are numbered from the primals on.
struct Pass {
  std::vector<Step> steps;
  int values = 0;

  /// From cotangents by value, where there are any, adds those of all earlier values. Each step is dropped as
  /// soon as it has served, with the tensors that it held.
  void pull_back(std::vector<std::optional<Tensor>>& cotangents) &&;
};

/// Notes the operations that depend on one call's primals. Nested calls have one each, and all are told.
class Tape final : public Observer, public std::enable_shared_from_this<Tape> {
 public:
  /// The tensor to compute with in place of `primal`.
  Tensor watch(const Tensor& primal);
  void see(const Sighting& sighting) override { add(sighting, nullptr); }
  /// The same for a call that has the user's rule.
  void add(const Sighting& sighting, std::shared_ptr<const GradientRule> rule);

  [[nodiscard]] bool is_watching() const override { return watching_; }
  /// Stops watching. It must be called: until then, the tape and its tensors hold each other.
  Pass finish();

 private:
  std::atomic<bool> watching_ = true;
  std::mutex mutex_;
  Pass pass_;
};

/// Adds `term` to a cotangent that may not be there yet.
void accumulate(std::optional<Tensor>& total, const Tensor& term);

/// Throws, naming `name`, unless `cotangent` has this type, shape and device.
void check_cotangent(const std::string& name, const Tensor& cotangent, const Port& port);

}  // namespace vkfuse::detail::autodiff

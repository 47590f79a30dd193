#pragma once

#include <source_location>
#include <utility>
#include <vector>

#include "tests/support/checks.hpp"

namespace vkfuse::test {

/// Collects results with the literal values that they must have, and checks them after a single drain. Every
/// backend shares `ops/`, so only literals can show that its rules are NumPy's.
class Expectations {
 public:
  void operator()(Tensor result, DType dtype, const Shape& shape, std::vector<double> values,
                  const Tolerance& tolerance = {},
                  std::source_location where = std::source_location::current()) {
    results_.push_back(std::move(result));
    expected_.emplace_back(Matches(dtype, shape, std::move(values), tolerance), where.line());
  }

  void check() const {
    eval(results_);
    for (std::size_t i = 0; i < results_.size(); ++i) {
      INFO("expected on line " << expected_[i].second);
      CHECK_THAT(results_[i], expected_[i].first);
    }
  }

 private:
  std::vector<Tensor> results_;
  std::vector<std::pair<Matches, unsigned>> expected_;
};

}  // namespace vkfuse::test

#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "tests/fuzz/program.hpp"

namespace vkfuse::fuzz {

/// Which skeletons and reasons for a cut have been seen in plans.
class Coverage {
 public:
  /// Takes the text of `explain`.
  void note(const std::string& explanation);
  [[nodiscard]] std::vector<std::string_view> missing() const;

 private:
  std::set<std::string_view> seen_;
};

/// One device, opened twice.
struct Devices {
  Device fused;
  Device unfused;
};

/// Runs a program cold, and again as a plan hit with new data and scalars. Each unfused operation must agree
/// with the reference on the same operands, within its own bound, so that no error builds up; and every fused
/// result must equal the unfused one bit for bit. Returns the first failure, or nothing.
std::string check_values(const Program& program, const Devices& devices, Coverage& coverage);

/// Only plans a program, on a null device, which runs every verifier. Returns the failure, or nothing.
std::string check_plans(const Program& program, const Device& device, Coverage& coverage);

}  // namespace vkfuse::fuzz

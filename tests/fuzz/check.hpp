#pragma once

#include <string>

#include "tests/fuzz/coverage.hpp"
#include "tests/fuzz/program.hpp"
#include "tests/support/oracle.hpp"

namespace vkfuse::fuzz {

/// One device, opened twice, and what says what it must give.
struct Devices {
  Device fused;
  Device unfused;
  test::Oracle oracle{unfused};
};

/// Runs a program cold, and again as a plan hit with new data and scalars. Fused and unfused, every result
/// must equal the oracle's bit for bit, or throw the same error for an index. Returns the first failure, or
/// nothing.
std::string check_values(const Program& program, Devices& devices, Coverage& coverage);

/// Only plans a program and writes its GLSL, on a null device, which runs every verifier. Returns the
/// failure, or nothing.
std::string check_plans(const Program& program, const Device& device, Coverage& coverage);

}  // namespace vkfuse::fuzz

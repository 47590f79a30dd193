#pragma once

// Values from other invocations: by a shuffle inside a subgroup, and otherwise through shared memory. So the
// whole group must come this way. Like every known driver, this takes a subgroup of a one-dimensional group
// to be a run of consecutive invocations.

#include <string>

#include "codegen/emitter.hpp"

namespace vkfuse::detail {

/// What the invocation has whose number differs from this one's in the bit `distance`.
Lanes from_partner(Emitter& emitter, const Lanes& own, int distance);

/// The same, for any bits below the schedule's team. `difference` is a GLSL `uint`.
Lanes from_teammate(Emitter& emitter, const Lanes& own, const std::string& difference);

}  // namespace vkfuse::detail

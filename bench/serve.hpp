#pragma once

#include "bench/device_speed.hpp"

namespace vkfuse::bench {

/// Takes vkfuse's part in a race against the peers: answers the commands of bench/peers/contender.py until
/// the standard input ends.
void serve(const SpeedOptions& options);

}  // namespace vkfuse::bench

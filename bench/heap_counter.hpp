#pragma once

#include <cstdint>

namespace vkfuse::bench {

/// How often this thread has called any form of `operator new`.
std::uint64_t heap_allocations();

}  // namespace vkfuse::bench

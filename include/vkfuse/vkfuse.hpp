#pragma once

// The whole C++ interface.

#include "vkfuse/autodiff.hpp"        // IWYU pragma: export
#include "vkfuse/axes.hpp"            // IWYU pragma: export
#include "vkfuse/buffer.hpp"          // IWYU pragma: export
#include "vkfuse/chunked.hpp"         // IWYU pragma: export
#include "vkfuse/constants.hpp"       // IWYU pragma: export
#include "vkfuse/creation.hpp"        // IWYU pragma: export
#include "vkfuse/cumulative.hpp"      // IWYU pragma: export
#include "vkfuse/custom.hpp"          // IWYU pragma: export
#include "vkfuse/data_types.hpp"      // IWYU pragma: export
#include "vkfuse/device.hpp"          // IWYU pragma: export
#include "vkfuse/dtype.hpp"           // IWYU pragma: export
#include "vkfuse/elementwise.hpp"     // IWYU pragma: export
#include "vkfuse/error.hpp"           // IWYU pragma: export
#include "vkfuse/event.hpp"           // IWYU pragma: export
#include "vkfuse/explain.hpp"         // IWYU pragma: export
#include "vkfuse/float16.hpp"         // IWYU pragma: export
#include "vkfuse/host_array.hpp"      // IWYU pragma: export
#include "vkfuse/indexing.hpp"        // IWYU pragma: export
#include "vkfuse/io.hpp"              // IWYU pragma: export
#include "vkfuse/linear_algebra.hpp"  // IWYU pragma: export
#include "vkfuse/log.hpp"             // IWYU pragma: export
#include "vkfuse/manipulation.hpp"    // IWYU pragma: export
#include "vkfuse/nn.hpp"              // IWYU pragma: export
#include "vkfuse/operators.hpp"       // IWYU pragma: export
#include "vkfuse/profiler.hpp"        // IWYU pragma: export
#include "vkfuse/random.hpp"          // IWYU pragma: export
#include "vkfuse/safetensors.hpp"     // IWYU pragma: export
#include "vkfuse/scalar.hpp"          // IWYU pragma: export
#include "vkfuse/searching.hpp"       // IWYU pragma: export
#include "vkfuse/sequence.hpp"        // IWYU pragma: export
#include "vkfuse/sets.hpp"            // IWYU pragma: export
#include "vkfuse/shape.hpp"           // IWYU pragma: export
#include "vkfuse/sorting.hpp"         // IWYU pragma: export
#include "vkfuse/statistics.hpp"      // IWYU pragma: export
#include "vkfuse/stream.hpp"          // IWYU pragma: export
#include "vkfuse/tensor.hpp"          // IWYU pragma: export
#include "vkfuse/training.hpp"        // IWYU pragma: export
#include "vkfuse/wait.hpp"            // IWYU pragma: export

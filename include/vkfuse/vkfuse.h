#pragma once

// The C interface, in C99. See docs/c-api.md. `vkfuse_x` does what the C++ function `x` does, and
// `vkfuse_buffer_x` what `Buffer::x` does, so only the differences are noted here.
//
// - Any thread may make any call. Results are written only on success.
// - Each handle that a call gives you is yours to free once, on any thread and in any order. Nothing that
//   still needs the object is harmed by that. Freeing a null handle, which is all zeros, does nothing.
// - Set the `size` of a struct to its `sizeof`. Its other fields have their defaults when they are zero, and
//   a pointer to options may be NULL.
// - An array comes with its length, and may be NULL if that is 0.

#include "vkfuse/vkfuse_operations.h"
#include "vkfuse/vkfuse_runtime.h"

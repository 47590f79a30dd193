#pragma once

/// Marks what the shared library exports; everything else in it is hidden.
#if defined(_WIN32) && defined(VKFUSE_BUILDING)
#define VKFUSE_API __declspec(dllexport)
#elif defined(_WIN32)
#define VKFUSE_API __declspec(dllimport)
#else
#define VKFUSE_API __attribute__((visibility("default")))
#endif

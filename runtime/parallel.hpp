#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <exception>
#include <system_error>
#include <thread>
#include <vector>

namespace vkfuse::detail {

/// Calls `task` with each number below `count`, on up to `threads` threads of which this is one. After a
/// failure no more are started, and the error is thrown here.
template <class Task>
void run_in_parallel(std::size_t count, std::size_t threads, Task task) {
  std::atomic<std::size_t> next = 0;
  std::atomic_flag failed;
  std::exception_ptr error;
  const auto work = [&] {
    try {
      for (std::size_t number = next++; number < count; number = next++) task(number);
    } catch (...) {
      next = count;
      if (!failed.test_and_set()) error = std::current_exception();
    }
  };
  {
    std::vector<std::jthread> helpers;
    try {
      while (helpers.size() + 1 < std::min(count, threads)) helpers.emplace_back(work);
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): the threads there are will do
    }
    work();
  }
  if (error) std::rethrow_exception(error);
}

}  // namespace vkfuse::detail

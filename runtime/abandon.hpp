#pragma once

#include <atomic>
#include <memory>
#include <utility>

#include "runtime/process.hpp"

namespace vkfuse::detail {

/// Leaves an object to the operating system, in a list so that leak checkers can still reach it.
[[gnu::cold, gnu::noinline]] inline void abandon(const void* object) noexcept {
  struct Link {
    const void* object;
    const Link* next;
  };
  static std::atomic<const Link*> abandoned = nullptr;
  if (auto* link = new (std::nothrow) Link{object, nullptr}) link->next = abandoned.exchange(link);
}

/// Deletes an object that holds part of a device, unless the process has given its devices up.
struct DeleteUnlessAbandoned {
  template <class T>
  void operator()(T* object) const noexcept {
    if (devices_are_abandoned()) {
      abandon(object);
    } else {
      delete object;
    }
  }
};

template <class T, class... Arguments>
std::shared_ptr<T> make_abandonable(Arguments&&... arguments) {
  return {new T(std::forward<Arguments>(arguments)...), DeleteUnlessAbandoned{}};
}

}  // namespace vkfuse::detail

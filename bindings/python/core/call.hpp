#pragma once

// The GIL, Ctrl-C and errors, at the border between Python and the library.

#include <nanobind/nanobind.h>

#include <memory>
#include <utility>

#include "vkfuse/error.hpp"

namespace vkfuse::python {

namespace nb = nanobind;

/// Lives for one call into the library. Most calls only record, and keep the GIL, which is cheaper. It is
/// released when the library says that it is about to drain or to wait, and taken again here. So another
/// thread may rebind a `Tensor` meanwhile: take them by value.
class Call {
 public:
  explicit Call(bool interruptible = false) noexcept;
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call();

  static void install();

 private:
  static bool on_wait() noexcept;

  Call* outer_;
  PyThreadState* released_ = nullptr;
  bool interruptible_;
  int interrupts_;
};

/// Lives while the library calls back into Python.
class Callback {
 public:
  Callback() noexcept;
  Callback(const Callback&) = delete;
  Callback& operator=(const Callback&) = delete;
  ~Callback();

 private:
  Call* suspended_;
  PyGILState_STATE state_;
};

/// Runs `wait`, which must be safe to repeat, and lets Python's signal handlers run when Ctrl-C comes.
template <class Wait>
auto interruptibly(Wait wait) {
  while (true) {
    try {
      const Call call(true);
      return wait();
    } catch (const Error& error) {
      if (error.code() != ErrorCode::Cancelled) throw;
    }
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
  }
}

/// A Python object that the library may keep, and drop on any thread.
using Held = std::shared_ptr<PyObject>;
Held hold(nb::object object);

/// Binds a function or a method that runs as one `Call`.
template <class Scope, class Function, class... Extra>
void define(Scope& scope, const char* name, Function&& function, const Extra&... extra) {
  scope.def(name, std::forward<Function>(function), nb::call_guard<Call>(), extra...);
}

}  // namespace vkfuse::python

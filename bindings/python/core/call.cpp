#include "bindings/python/core/call.hpp"

#include <atomic>
#include <csignal>
#include <string_view>

#include "vkfuse/wait.hpp"

namespace vkfuse::python {
namespace {

thread_local Call* current = nullptr;
unsigned long main_thread = 0;

// A wait may hold locks that a thread with the GIL wants, so it cannot take the GIL to ask Python about
// signals. It watches this count instead.
std::atomic<int> interrupts = 0;
std::atomic<void (*)(int)> python_handler = nullptr;

void count_interrupt(int signal) {
  ++interrupts;
  python_handler.load()(signal);
}

// Again for each long wait, since `signal.signal` replaces it.
void watch_interrupts() noexcept {
  struct sigaction action{};
  sigaction(SIGINT, nullptr, &action);
  const auto handler = action.sa_handler;
  if ((action.sa_flags & SA_SIGINFO) != 0 || handler == SIG_DFL || handler == SIG_IGN) return;
  if (python_handler != nullptr && handler != python_handler) return;  // ours, or one that may call ours
  python_handler = handler;
  action.sa_handler = count_interrupt;
  sigaction(SIGINT, &action, nullptr);
}

void raise_in_python(const std::exception_ptr& thrown, void* errors) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    const nb::object message =
        nb::steal(PyUnicode_DecodeUTF8(error.what(), std::ssize(std::string_view(error.what())), "replace"));
    const nb::object exception =
        nb::handle(static_cast<PyObject*>(errors))(static_cast<int>(error.code()), message);
    PyErr_SetObject(exception.type().ptr(), exception.ptr());
  }
}

}  // namespace

Call::Call(bool interruptible) noexcept
    : outer_(std::exchange(current, this)),
      interruptible_(interruptible),
      interrupts_(interrupts.load(std::memory_order_relaxed)) {}

Call::~Call() {
  if (released_ != nullptr) PyEval_RestoreThread(released_);
  current = outer_;
}

bool Call::on_wait() noexcept {
  Call* call = current;
  if (call == nullptr) return true;
  if (call->released_ == nullptr) call->released_ = PyEval_SaveThread();
  if (!call->interruptible_ || PyThread_get_thread_ident() != main_thread) return true;
  static unsigned waits = 0;
  if (++waits % 16 == 0) watch_interrupts();
  return interrupts == call->interrupts_;
}

void Call::install() {
  main_thread =
      nb::cast<unsigned long>(nb::module_::import_("threading").attr("main_thread")().attr("ident"));
  watch_interrupts();
  set_wait_callback(on_wait);
  nb::object exception = nb::module_::import_("vkfuse._errors").attr("exception");
  nb::register_exception_translator(raise_in_python, exception.release().ptr());
}

Callback::Callback() noexcept : suspended_(std::exchange(current, nullptr)), state_(PyGILState_Ensure()) {}

Callback::~Callback() {
  PyGILState_Release(state_);
  current = suspended_;
}

Held hold(nb::object object) {
  const auto drop = [](void* held) {
    Py_DECREF(static_cast<PyObject*>(held));
    return 0;
  };
  return {object.release().ptr(), [drop](PyObject* held) {
            if (Py_IsInitialized() == 0) return;
            if (PyGILState_Check() != 0) {
              drop(held);
            } else {
              Py_AddPendingCall(drop, held);
            }
          }};
}

}  // namespace vkfuse::python

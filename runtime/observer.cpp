#include "runtime/observer.hpp"

#include <algorithm>

#include "absl/cleanup/cleanup.h"

namespace vkfuse::detail {
namespace {

thread_local bool hiding = false;

}  // namespace

// Any `faults` at all send an operation on it the slow way, where `record` looks for marks.
void add_mark(const Tensor& fresh, Mark mark) {
  Value& value = Access::unshared_value(fresh);
  if (value.faults == nullptr) value.faults = no_faults();
  if (value.marks == nullptr) value.marks = std::make_shared<Marks>();
  value.marks->push_back(std::move(mark));
}

int id_of(const Value& value, const Observer& observer) {
  if (value.marks == nullptr) return -1;
  const auto found =
      std::ranges::find(*value.marks, &observer, [](const Mark& mark) { return mark.observer.get(); });
  return found == value.marks->end() ? -1 : found->id;
}

std::vector<std::shared_ptr<Observer>> observers_of(std::span<const Argument> arguments) {
  std::vector<std::shared_ptr<Observer>> found;
  for (const Argument& argument : arguments) {
    if (argument.value == nullptr || argument.value->marks == nullptr) continue;
    for (const Mark& mark : *argument.value->marks) {
      if (mark.observer->is_watching() && std::ranges::count(found, mark.observer) == 0)
        found.push_back(mark.observer);
    }
  }
  return found;
}

void tell_observers(const Sighting& sighting) {
  if (hiding) return;
  for (const auto& observer : observers_of(sighting.arguments)) observer->see(sighting);
}

void check_unobserved(const char* name, const Value& value) {
  const Argument argument{.value = &value};
  if (observers_of({&argument, 1}).empty()) return;
  fail(ErrorCode::Unsupported, name,
       " has no gradient rule; call it outside the function that is differentiated, or on stop_gradient of "
       "its argument");
}

Tensor alias(const char* name, const Tensor& x, bool hidden) {
  const Value& value = Access::value(name, x);
  const Argument argument{.value = &value};
  const absl::Cleanup show = [before = std::exchange(hiding, hidden)] { hiding = before; };
  return record(name, *value.runtime, Op::Broadcast, value.dtype, value.shape, {&argument, 1});
}

}  // namespace vkfuse::detail

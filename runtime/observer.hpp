#pragma once

// The one way in which `autodiff/` sees the recording. An observer marks some values, and is then told of
// each operation on a marked value, on whatever thread or stream. Other operations pay nothing for it.

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "runtime/record.hpp"

namespace vkfuse::detail {

/// An operation that has just been recorded.
struct Sighting {
  const char* name;  ///< Of the public operation.
  Op op;
  std::span<const Argument> arguments;
  std::span<const std::int64_t> attributes;
  std::span<const Tensor> results;  ///< No other thread can see them yet.
};

class Observer {
 public:
  Observer() = default;
  Observer(const Observer&) = delete;
  Observer& operator=(const Observer&) = delete;
  virtual ~Observer() = default;

  /// Once this is false, its marks mean nothing.
  [[nodiscard]] virtual bool is_watching() const = 0;
  /// It marks the results if it wants to see more of them.
  virtual void see(const Sighting& sighting) = 0;
};

struct Mark {
  std::shared_ptr<Observer> observer;
  int id;  ///< The observer's own.
};
struct Marks : std::vector<Mark> {};

/// Marks a tensor that has just been recorded.
void add_mark(const Tensor& fresh, Mark mark);
/// -1 if the observer has not marked it.
int id_of(const Value& value, const Observer& observer);
/// Those that are watching any of the arguments.
std::vector<std::shared_ptr<Observer>> observers_of(std::span<const Argument> arguments);

/// Tells the observers of the arguments.
void tell_observers(const Sighting& sighting);
/// Throws, naming `name`, if an observer is watching `value`, and would lose sight of it.
void check_unobserved(const char* name, const Value& value);

/// A new tensor with the value of `x`. It is an operation like any other, unless it is `hidden`.
Tensor alias(const char* name, const Tensor& x, bool hidden);

}  // namespace vkfuse::detail

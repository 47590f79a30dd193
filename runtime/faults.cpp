#include "runtime/faults.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <iterator>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/buffer_state.hpp"
#include "runtime/record.hpp"

namespace vkfuse::detail {
namespace {

// Past this many, the checks of one operation are folded into one, so a long loop holds bounded memory.
constexpr std::size_t kMaxChecks = 16;
constexpr std::int64_t kSeveralLengths = -1;

std::uint64_t next_serial() {
  static std::atomic<std::uint64_t> serial = 0;
  return ++serial;
}

struct Check {
  Check(const char* operation, Tensor found, std::int64_t axis_length)
      : name(operation), flag(std::move(found)), length(axis_length) {}

  const char* name;
  Tensor flag;
  std::int64_t length;
  std::uint64_t serial = next_serial();
  std::vector<std::uint64_t> folded;  // the checks that this one stands for
  mutable std::atomic<bool> passed = false;
};
using Checks = std::vector<std::shared_ptr<const Check>>;

// Whether `checks` make `check` needless.
bool covers(const Checks& checks, const Check& check) {
  return check.passed || std::ranges::any_of(checks, [&](const auto& other) {
           return other.get() == &check || std::ranges::count(other->folded, check.serial) > 0;
         });
}

bool covers_all(const Checks& checks, const Checks& others) {
  return std::ranges::all_of(others, [&](const auto& other) { return covers(checks, *other); });
}

Checks fold(const Checks& checks) {
  std::vector<std::shared_ptr<Check>> folded;
  for (const auto& check : checks) {
    auto same =
        std::ranges::find(folded, std::string_view(check->name), [](const auto& f) { return f->name; });
    if (same == folded.end()) {
      same = folded.insert(same, std::make_shared<Check>(check->name, check->flag, check->length));
    } else {
      const Value& flag = Access::value(check->name, check->flag);
      const std::array<Argument, 2> flags = {{{&Access::value(check->name, (*same)->flag)}, {&flag}}};
      (*same)->flag = record(check->name, *flag.runtime, Op::Maximum, flag.dtype, flag.shape, flags);
      if ((*same)->length != check->length) (*same)->length = kSeveralLengths;
    }
    (*same)->folded.push_back(check->serial);
  }
  return {folded.begin(), folded.end()};
}

}  // namespace

struct Faults {
  Checks checks;
  std::vector<std::size_t> sources{};  // ascending

  [[nodiscard]] bool covers(const Faults& other) const {
    return covers_all(checks, other.checks) && std::ranges::includes(sources, other.sources);
  }
};

namespace {

SharedFaults faults_of_check(const char* name, Tensor flag, std::int64_t length) {
  return std::make_shared<const Faults>(
      Faults{{std::make_shared<const Check>(name, std::move(flag), length)}});
}

}  // namespace

void attach_fault(const Tensor& indices, const char* name, Tensor flag, std::int64_t length) {
  Value& value = Access::unshared_value(indices);
  value.faults = merge(value.faults, faults_of_check(name, std::move(flag), length));
}

SharedFaults merge(const SharedFaults& a, const SharedFaults& b) {
  if (a == nullptr || a == b) return b;
  if (b == nullptr || a->covers(*b)) return a;
  if (b->covers(*a)) return b;
  Checks checks;
  for (const auto& check : a->checks) {
    if (!covers(b->checks, *check)) checks.push_back(check);
  }
  const Checks first = checks;
  for (const auto& check : b->checks) {
    if (!covers(first, *check)) checks.push_back(check);
  }
  Faults both{checks.size() > kMaxChecks ? fold(checks) : std::move(checks)};
  std::ranges::set_union(a->sources, b->sources, std::back_inserter(both.sources));
  return std::make_shared<const Faults>(std::move(both));
}

SharedFaults no_faults() {
  static const auto* const none = new Faults;  // never destroyed, since tensors may outlive statics
  return {SharedFaults(), none};
}

SharedFaults faults_of(const char* name, const Value& value) {
  if (value.viewed != nullptr) return value.viewed->begin_read(name);
  return value.faults == no_faults() ? nullptr : value.faults;
}

SharedFaults faults_of_source(std::size_t source) {
  return std::make_shared<const Faults>(Faults{{}, {source}});
}

FaultRecipe::FaultRecipe(const SharedFaults& faults, std::vector<Tensor>& flags) {
  if (faults == nullptr) return;
  sources_ = faults->sources;
  for (const auto& check : faults->checks) {
    if (check->passed) continue;
    const auto value_of = [&](const Tensor& flag) { return &Access::value(check->name, flag); };
    const auto place =
        static_cast<std::size_t>(std::ranges::find(flags, value_of(check->flag), value_of) - flags.begin());
    if (place == flags.size()) flags.push_back(check->flag);
    checks_.push_back({check->name, check->length, place});
  }
}

SharedFaults FaultRecipe::make(Ingredients& ingredients) const {
  SharedFaults faults;
  for (const std::size_t source : sources_) faults = merge(faults, ingredients.sources[source]);
  for (const OwnCheck& check : checks_) {
    ingredients.made.resize(ingredients.flags.size());
    SharedFaults& made = ingredients.made[check.flag];
    if (made == nullptr) made = faults_of_check(check.name, ingredients.flags[check.flag], check.length);
    faults = merge(faults, made);
  }
  return faults;
}

void queue_checks(const SharedFaults& faults) {
  if (faults == nullptr) return;
  for (const auto& check : faults->checks) {
    const Value& flag = Access::value(check->name, check->flag);
    flag.home->materialize(flag);
  }
}

void note_passed(const SharedFaults& faults) {
  if (faults == nullptr) return;
  for (const auto& check : faults->checks) check->passed = true;
}

void raise_faults(const SharedFaults& faults) {
  if (faults == nullptr) return;
  for (const auto& check : faults->checks) {
    if (check->passed) continue;
    const auto index = static_cast<std::int32_t>(check->flag.item<std::uint32_t>());
    if (index == 0) {
      check->passed = true;
      continue;
    }
    const bool saturated = index == INT32_MIN || index == INT32_MAX;
    fail(ErrorCode::OutOfRange, check->name, ": the index ", index, saturated ? " (or one beyond it)" : "",
         " is out of range for ",
         check->length == kSeveralLengths ? "its axis" : cat("an axis of length ", check->length),
         ", and the tensor being read was computed from it");
  }
}

}  // namespace vkfuse::detail

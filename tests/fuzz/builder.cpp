#include "tests/fuzz/builder.hpp"

#include <algorithm>
#include <utility>

#include "tests/fuzz/operations.hpp"
#include "tests/support/devices.hpp"

namespace vkfuse::fuzz {
namespace {

constexpr std::int64_t kMostElements = 20'000;  // unless an input has more
constexpr int kAttempts = 3;

}  // namespace

std::int64_t Builder::length(int x, std::int64_t axis) const {
  const std::int64_t position = axis < 0 ? axis + rank(x) : axis;
  return position >= 0 && position < rank(x) ? shape(x)[static_cast<std::size_t>(position)] : 1;
}

std::optional<int> Builder::emit(Instruction instruction) {
  instruction.id = next_id_;
  instruction.seed = random.bits();
  Tensor made;
  try {
    made = perform(instruction, values_, test::reference_device(), kBlankRound);
  } catch (const Error& error) {
    if (error.code() == ErrorCode::Internal) throw;
    return std::nullopt;
  }
  if (instruction.operation == kInput) largest_input_ = std::max(largest_input_, made.size());
  if (made.size() > kMostElements + largest_input_ || std::ranges::count(types_, made.dtype()) == 0) {
    return std::nullopt;
  }
  instruction.dtype = made.dtype();
  instruction.shape = made.shape();
  if (!operations().at(instruction.operation).waits()) values_[next_id_] = std::move(made);
  program_.push_back(std::move(instruction));
  return next_id_++;
}

int Builder::emit(int x, Instruction instruction) { return emit(std::move(instruction)).value_or(x); }

std::optional<int> Builder::attempt(std::string_view name, int x) {
  const auto& [known_name, operation] = *operations().find(name);
  Instruction instruction = operation.draw(*this, x);
  instruction.operation = known_name;
  const std::optional<int> id = emit(std::move(instruction));
  return id && operation.waits() ? x : id;
}

int Builder::apply(Family family, int x) {
  std::vector<std::string_view> names;
  for (const auto& [name, operation] : operations()) {
    if (operation.family == family) names.push_back(name);
  }
  for (int left = kAttempts; left > 0; --left) {
    if (const std::optional<int> id = attempt(random.pick(names), x)) return *id;
  }
  return x;
}

int Builder::input(const Shape& shape, DType dtype) {
  return emit(0, {.operation = kInput, .dtype = dtype, .shape = shape});
}

int Builder::indices(const Shape& shape, std::int64_t length) {
  const DType dtype = random.chance(0.6) ? int32 : any_type(detail::kIntegral);
  if (length > 0 && random.chance(0.25)) {
    const int any = input(shape, dtype);
    const Source divisor = {Source::Kind::Literal, static_cast<int>(length)};
    if (const auto computed = emit({.operation = "remainder", .operands = {result(any), divisor}}))
      return *computed;
  }
  return emit(0,
              {.operation = kInput, .keywords = {{"indices_for", length}}, .dtype = dtype, .shape = shape});
}

int Builder::value(const Shape& shape, DType dtype) {
  const int x = input(shape, dtype);
  if (!random.chance(0.2)) return x;
  const int other = apply(random.pick({"flip", "negative", "abs", "full_like", "square"}), x);
  return this->dtype(other) == dtype ? other : x;
}

void Builder::observe(std::string_view how, int x) {
  program_.push_back({.operation = how, .operands = {result(x)}});
}

Program Builder::finish() {
  std::map<int, std::size_t> last_use;
  for (std::size_t at = 0; at < program_.size(); ++at) {
    for (const Source& source : program_[at].operands) {
      if (source.is_result()) last_use[source.id] = at;
    }
  }
  const double keep = random.pick({0.0, 0.0, 0.1, 0.3});
  std::multimap<std::size_t, int> drops;
  Program program;
  for (std::size_t at = 0; at < program_.size(); ++at) {
    const Instruction& instruction = program_[at];
    const int id = instruction.id;
    if (instruction.has_result() && last_use.contains(id)) {
      if (fleeting_.contains(id) || !random.chance(keep)) drops.emplace(last_use[id], id);
    } else if (instruction.operation == kInput) {
      continue;  // made for a step that was refused
    } else if (instruction.has_result() && id + 1 < next_id_ && random.chance(0.1)) {
      drops.emplace(at, id);
    }
    program.push_back(instruction);
    for (auto [drop, end] = drops.equal_range(at); drop != end; ++drop) {
      program.push_back({.operation = kDrop, .operands = {result(drop->second)}});
    }
  }
  return program;
}

}  // namespace vkfuse::fuzz

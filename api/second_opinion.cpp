#include "api/second_opinion.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <deque>

#include "absl/strings/str_format.h"
#include "api/tolerance.hpp"
#include "backends/reference/evaluate.hpp"
#include "ir/diagnostics.hpp"

namespace vkfuse::detail {
namespace {

using reference::Array;
using reference::Cursor;
using reference::Step;
using Bytes = std::vector<std::byte>;

bool is_real(DType dtype) { return info(dtype).kind == kFloat; }

bool is_exact(Op op, const Step& step) {
  if (op == Op::Function || op == Op::Launch) return false;
  const OpClass kind = info(op).op_class;
  return step.operands.empty() || !is_real(step.operands[0].dtype) || op == Op::Copy || op == Op::Bitcast ||
         kind == OpClass::View || kind == OpClass::Join || kind == OpClass::Gather ||
         kind == OpClass::Update || kind == OpClass::Custom;
}

bool accumulates(Op op) {
  return op == Op::Sum || op == Op::Prod || op == Op::Scan || op == Op::SegmentScan ||
         info(op).op_class == OpClass::Contraction;
}

Array dense_in(Bytes& bytes, const Array& like) {
  bytes.resize(static_cast<std::size_t>(element_count(like.shape) * info(like.dtype).bytes));
  return {like.dtype, like.shape, dense_layout(like.shape), bytes.data()};
}

// The arrays that a step writes.
std::vector<Array> results_of(Op op, const Step& step) {
  if (op != Op::Launch) return {step.result};
  std::vector<Array> written;
  for (std::size_t k = 0; k < step.program->buffers.size(); ++k) {
    if (step.program->buffers[k].written) written.push_back(step.operands[k]);
  }
  return written;
}

// The reference's result after `change` to each float operand from `first` to `last`.
Bytes evaluate_changed(Op op, const Step& step, double (*change)(double, DType), std::size_t first = 0,
                       std::size_t last = kMaxOperands) {
  std::deque<Bytes> memory;
  std::vector<Array> operands(step.operands.begin(), step.operands.end());
  for (std::size_t k = first; k <= last && k < operands.size(); ++k) {
    if (!is_real(operands[k].dtype)) continue;
    Cursor in(operands[k]);
    operands[k] = dense_in(memory.emplace_back(), operands[k]);
    Cursor out(operands[k]);
    for (std::int64_t left = element_count(operands[k].shape); left > 0; --left)
      out.write(change(in.read<double>(), operands[k].dtype));
  }
  Bytes result;
  reference::evaluate(op, {operands, step.attributes, dense_in(result, step.result), step.program});
  return result;
}

double element(const Array& dense, std::int64_t index) {
  Cursor cursor({dense.dtype, {}, {.offset = index}, dense.data});
  double value = 0;
  reference::with_number(dense.dtype,
                         [&]<class Number>(Number) { value = static_cast<double>(cursor.read<Number>()); });
  return value;
}

bool same_bits(const Array& a, const std::byte* b, std::int64_t index) {
  const std::int64_t size = info(a.dtype).bytes;
  return std::memcmp(a.data + (index * size), b + (index * size), static_cast<std::size_t>(size)) == 0;
}

// `allowed(index, actual, expected)` is asked only about elements whose bits differ.
std::string first_difference(const Array& actual, const Array& expected, auto allowed) {
  for (std::int64_t index = 0; index < element_count(actual.shape); ++index) {
    if (same_bits(actual, expected.data, index)) continue;
    const double a = element(actual, index);
    const double b = element(expected, index);
    if ((std::isnan(a) && std::isnan(b)) || allowed(index, a, b)) continue;
    return cat("element ", index, " of ", actual.dtype, actual.shape,
               absl::StrFormat(" is %.9g, not %.9g", a, b));
  }
  return "";
}

// Builds the trace of one step, on dense copies of its operands.
class Solo {
 public:
  Solo(Op op, const Step& step) {
    if (step.program == nullptr) {
      std::array<Operand, kMaxOperands> operands{};
      std::ranges::transform(step.operands, operands.begin(), [&](const Array& x) { return input(x); });
      add(op, step.result, operands, step.attributes, true);
      return;
    }
    trace.programs = {step.program->shared_from_this()};
    const std::vector<CustomProgram::Buffer>& buffers = step.program->buffers;
    std::byte zero{};
    const Array nothing{.dtype = bool_, .shape = {}, .layout = {}, .data = &zero};
    Operand list = scalar(nothing);
    for (std::size_t k = 0; k < step.operands.size(); ++k) {
      Role role = op == Op::Launch ? Role::Constant : Role::Read;
      if (k < buffers.size()) role = buffers[k].written ? Role::Update : Role::Read;
      const Array& x = step.operands[k];
      const auto attribute = static_cast<std::int64_t>(role);
      list = add(Op::Argument, role == Role::Update ? x : nothing,
                 {list, role == Role::Constant ? scalar(x) : input(x)}, {&attribute, 1}, false);
    }
    const Operand call = add(op, step.result, {list}, step.attributes, op == Op::Function);
    if (op == Op::Function) return;
    std::int64_t number = 0;
    for (const Array& output : results_of(op, step)) {
      add(Op::Output, output, {call}, {&number, 1}, true);
      ++number;
    }
  }

  Trace trace;
  std::vector<Bytes> inputs;
  std::vector<ScalarBits> scalars;

 private:
  std::uint32_t add_words(std::span<const std::int64_t> words) {
    trace.words.insert(trace.words.end(), words.begin(), words.end());
    return static_cast<std::uint32_t>(trace.words.size() - words.size());
  }

  Operand input(const Array& x) {
    const Array dense = dense_in(inputs.emplace_back(), x);
    copy(x, dense);
    const std::size_t slot = trace.inputs.size();
    trace.inputs.push_back({x.dtype, static_cast<std::uint8_t>(x.shape.size()),
                            static_cast<std::uint16_t>(slot), add_words(x.shape)});
    add_words(std::span(dense.layout.strides).first(x.shape.size()));
    trace.words.push_back(0);
    trace.storages.push_back({static_cast<std::uint32_t>(storage_bytes(x.dtype, element_count(x.shape))), 0});
    return {Operand::Source::Input, slot};
  }

  Operand scalar(const Array& x) {
    std::memcpy(&scalars.emplace_back(), Cursor(x).next(), static_cast<std::size_t>(info(x.dtype).bytes));
    trace.scalars.push_back(x.dtype);
    return {Operand::Source::Scalar, scalars.size() - 1};
  }

  Operand add(Op op, const Array& result, const std::array<Operand, kMaxOperands>& operands,
              std::span<const std::int64_t> attributes, bool held) {
    trace.operations.push_back({op, result.dtype, static_cast<std::uint8_t>(result.shape.size()),
                                static_cast<std::uint8_t>(attributes.size()), add_words(result.shape),
                                operands});
    add_words(attributes);
    trace.held.push_back(held ? 1 : 0);
    return {Operand::Source::Result, trace.operations.size() - 1};
  }
};

}  // namespace

bool SecondOpinion::keeps_specials(DType dtype) const {
  return dtype == float64 ? device_.limits().preserves_nan_float64 : device_.limits().preserves_nan_float32;
}

std::vector<Bytes> SecondOpinion::run_alone(Op op, const Step& step) {
  const Solo solo(op, step);
  const std::unique_ptr<Executable> executable = device_.prepare(solo.trace, {});
  std::vector<StorageRef> held;
  std::vector<Storage*> buffers;
  const auto allocate = [&](std::int64_t bytes) {
    buffers.push_back(held.emplace_back(memory_, memory_.allocate(bytes)).get());
  };
  for (std::size_t k = 0; k < solo.inputs.size(); ++k) {
    allocate(solo.trace.storages[k].bytes);
    device_.upload(*buffers.back(), solo.inputs[k]);
  }
  for (const std::int64_t bytes : executable->plan.allocations) allocate(bytes);
  device_.run(*executable, buffers, solo.scalars);

  std::vector<PlannedResult> placed = executable->plan.results;
  std::ranges::sort(placed, {}, &PlannedResult::operation);
  const std::vector<Array> wanted = results_of(op, step);
  std::vector<Bytes> results(wanted.size());
  for (std::size_t k = 0; k < wanted.size(); ++k) {
    Storage& storage = *buffers[placed[k].buffer];
    Bytes whole(static_cast<std::size_t>(storage.bytes));
    device_.download(storage, 0, whole);
    copy({wanted[k].dtype, wanted[k].shape, placed[k].layout, whole.data()}, dense_in(results[k], wanted[k]));
  }
  return results;
}

void SecondOpinion::evaluate(Op op, const Step& step) {
  if (is_exact(op, step)) return reference::evaluate(op, step);
  std::vector<Bytes> alone = run_alone(op, step);  // first, since a kernel's rule overwrites its operands
  const bool known = step.program == nullptr || step.program->has_rule();
  if (known) reference::evaluate(op, step);

  const std::vector<Array> results = results_of(op, step);
  for (std::size_t k = 0; k < results.size(); ++k) {
    const DType dtype = results[k].dtype;
    const Array actual = dense_in(alone[k], results[k]);
    Bytes magnitudes;
    Bytes flushed;
    const auto allowed = [&](std::int64_t index, double a, double b) {
      const auto is_near = [&](double right, double scale) {
        return a == right || std::abs(a - right) <= (default_tolerance(dtype) * scale) + least_normal(dtype);
      };
      if (!keeps_specials(step.operands[0].dtype) &&
          !(is_real(dtype) && std::isfinite(a) && std::isfinite(b)))
        return true;
      // GLSL's own functions have only absolute bounds.
      if (step.program != nullptr) return is_real(dtype) && is_near(b, 1 + std::abs(b));
      if (is_real(dtype) && is_near(b, std::abs(b))) return true;
      if (accumulates(op)) {
        const auto magnitude = [](double x, DType /*dtype*/) { return std::abs(x); };
        if (magnitudes.empty())
          magnitudes = op == Op::Attention ? evaluate_changed(op, step, magnitude, 2, 2)
                                           : evaluate_changed(op, step, magnitude);
        // In another order, a total may leave the range of its type on the way.
        const double scale = element(dense_in(magnitudes, actual), index);
        return !std::isfinite(scale) || !std::isfinite(a) || (op == Op::Prod && a == 0) || is_near(b, scale);
      }
      if (flushed.empty()) {
        flushed = evaluate_changed(op, step, [](double x, DType of) {
          return std::abs(x) < least_normal(of) ? std::copysign(0.0, x) : x;
        });
      }
      const double other = element(dense_in(flushed, actual), index);
      return same_bits(actual, flushed.data(), index) || (std::isnan(a) && std::isnan(other)) ||
             (is_real(dtype) && is_near(other, std::abs(other)));
    };
    if (known && !fault_) {
      if (std::string wrong = first_difference(actual, results[k], allowed); !wrong.empty())
        fault_ = {op, std::move(wrong)};
    }
    copy(actual, results[k]);
  }
}

std::string SecondOpinion::difference(const Array& actual, const Array& expected) const {
  return first_difference(actual, expected, [&](std::int64_t /*index*/, double a, double b) {
    return is_real(actual.dtype) &&
           (a == b || (!keeps_specials(actual.dtype) && !(std::isfinite(a) && std::isfinite(b))));
  });
}

}  // namespace vkfuse::detail

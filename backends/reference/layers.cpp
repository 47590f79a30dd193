#include "backends/reference/layers.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <vector>

#include "backends/reference/rules.hpp"
#include "ir/sweep.hpp"

namespace vkfuse::detail::reference {
namespace {

using rules::LongReal;

constexpr Real kHidden = -std::numeric_limits<Real>::infinity();

std::vector<Real> elements_of(const Array& x) {
  std::vector<Real> elements(static_cast<std::size_t>(element_count(x.shape)));
  Cursor in(x);
  for (Real& element : elements) element = in.read<Real>();
  return elements;
}

// The input's index that a tap of a result meets, unless it meets a zero.
std::optional<std::int64_t> meets(const Sweep& sweep, std::int64_t result, std::int64_t tap,
                                  std::int64_t length) {
  const std::int64_t place = (result * sweep.stride) + (tap * sweep.dilation) - sweep.before;
  if (place < 0 || place % sweep.spacing != 0 || place / sweep.spacing >= length) return std::nullopt;
  return place / sweep.spacing;
}

// The elements of the matrix of `x` that serves matrix number `batch` of a result of this shape.
std::vector<Real> matrix_for(const Array& x, const Shape& shape, std::int64_t batch) {
  Array matrix = x;
  for (std::size_t back = 3; back <= x.shape.size(); ++back) {
    const std::size_t axis = x.shape.size() - back;
    const std::int64_t length = shape[shape.size() - back];
    matrix.layout.offset += batch % length / (length / x.shape[axis]) * x.layout.strides[axis];
    matrix.shape[axis] = 1;
    batch /= length;
  }
  return elements_of(matrix);
}

LongReal masked(LongReal score, Cursor& mask, DType dtype) {
  if (dtype == bool_) return mask.read<Unsigned>() != 0 ? score : kHidden;
  const auto term = mask.read<Real>();
  return term == kHidden ? term : score + term;
}

// One row of an attention's result.
void write_mean(const Step& step, const std::vector<LongReal>& scores, const std::vector<Real>& values,
                Cursor& out) {
  const std::size_t width = values.size() / scores.size();
  LongReal best = step.result.dtype == float64 ? std::numeric_limits<double>::lowest()
                                               : std::numeric_limits<float>::lowest();
  for (const LongReal score : scores) best = rules::maximum(best, score);
  LongReal sum = 0;
  std::vector<LongReal> totals(width);
  for (std::size_t key = 0; key < scores.size(); ++key) {
    if (scores[key] == kHidden) continue;
    const LongReal weight = std::exp(scores[key] - best);
    sum += weight;
    for (std::size_t k = 0; k < width; ++k) totals[k] += weight * values[(key * width) + k];
  }
  for (LongReal& total : totals) total /= sum == 0 ? 1 : sum;
  if (step.attributes[1] != 0) {
    totals[width - 2] = best;
    totals[width - 1] = sum;
  }
  for (const LongReal total : totals) out.write(static_cast<Real>(total));
}

}  // namespace

void convolve(const Step& step) {
  const Shape& x = step.operands[0].shape;
  const Shape& w = step.operands[1].shape;
  const Shape& y = step.result.shape;
  const std::vector<Real> inputs = elements_of(step.operands[0]);
  const std::vector<Real> weights = elements_of(step.operands[1]);
  const Sweep down = Sweep::of(step.attributes, 0);
  const Sweep across = Sweep::of(step.attributes, 1);
  const std::int64_t per_group = y[1] / (x[1] / w[1]);
  const std::int64_t count = element_count(y);
  Cursor out(step.result);
  for (std::int64_t i = 0; i < count; ++i) {
    const std::int64_t plane = i / (y[2] * y[3]);
    const std::int64_t kernel = plane % y[1];
    const Real* image = inputs.data() + (((plane / y[1] * x[1]) + (kernel / per_group * w[1])) * x[2] * x[3]);
    LongReal total = 0;
    for (std::int64_t tap = 0; tap < w[2] * w[3]; ++tap) {
      const auto row = meets(down, i / y[3] % y[2], tap / w[3], x[2]);
      const auto column = meets(across, i % y[3], tap % w[3], x[3]);
      for (std::int64_t channel = 0; channel < w[1]; ++channel) {
        const LongReal input = row && column ? image[(((channel * x[2]) + *row) * x[3]) + *column] : 0;
        total += input * weights[static_cast<std::size_t>((((kernel * w[1]) + channel) * w[2] * w[3]) + tap)];
      }
    }
    out.write(static_cast<Real>(total));
  }
}

void attend(const Step& step) {
  const Shape& shape = step.result.shape;
  const Shape& key_shape = step.operands[1].shape;
  const std::int64_t rows = shape[shape.size() - 2];
  const std::int64_t count = key_shape[key_shape.size() - 2];
  const std::int64_t depth = key_shape[key_shape.size() - 1];
  Shape scores_shape = shape;
  scores_shape[shape.size() - 1] = count;
  Cursor mask(broadcast(step.operands[3], scores_shape));
  Cursor out(step.result);
  std::vector<LongReal> scores;
  for (std::int64_t batch = 0; batch < element_count(scores_shape) / rows / count; ++batch) {
    const std::vector<Real> queries = matrix_for(step.operands[0], shape, batch);
    const std::vector<Real> keys = matrix_for(step.operands[1], shape, batch);
    const std::vector<Real> values = matrix_for(step.operands[2], shape, batch);
    for (std::int64_t row = 0; row < rows; ++row) {
      scores.clear();
      for (std::int64_t key = 0; key < count; ++key) {
        LongReal score = 0;
        for (std::int64_t k = 0; k < depth; ++k)
          score += LongReal{queries.data()[(row * depth) + k]} * keys.data()[(key * depth) + k];
        score = masked(score, mask, step.operands[3].dtype);
        scores.push_back(key <= row + step.attributes[0] ? score : kHidden);
      }
      write_mean(step, scores, values, out);
    }
  }
}

}  // namespace vkfuse::detail::reference

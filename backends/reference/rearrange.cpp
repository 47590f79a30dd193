#include "backends/reference/rearrange.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

#include "ir/diagnostics.hpp"

namespace vkfuse::detail::reference {
namespace {

std::size_t axis_of(const Step& step) { return static_cast<std::size_t>(step.attributes[0]); }

Array sliced(const Array& x, const Shape& shape, Attributes attributes) {
  return block(x, shape, attributes.first(shape.size()), attributes.subspan(shape.size()));
}

// Visits, at each point of `shape`, the element of `x` whose index along `axis` is 0.
Cursor line_starts(Array x, std::size_t axis, const Shape& shape) {
  x.shape[axis] = 1;
  return Cursor(broadcast(x, shape));
}

}  // namespace

void where(const Step& step) {
  const Array& result = step.result;
  Cursor out(result);
  Cursor condition(broadcast(step.operands[0], result.shape));
  Cursor a(broadcast(step.operands[1], result.shape));
  Cursor b(broadcast(step.operands[2], result.shape));
  for (auto left = element_count(result.shape); left > 0; --left) {
    const std::byte* if_true = a.next();
    const std::byte* if_false = b.next();
    std::memcpy(out.next(), condition.read<Unsigned>() != 0 ? if_true : if_false, itemsize(result.dtype));
  }
}

void slice(const Step& step) {
  copy(sliced(step.operands[0], step.result.shape, step.attributes), step.result);
}

void window(const Step& step) {
  const std::size_t axis = axis_of(step);
  Array view = step.operands[0];
  auto& strides = view.layout.strides;
  std::shift_right(strides.begin() + axis, strides.end(), 1);
  view.shape = step.result.shape;
  view.layout.offset += step.attributes[1] * strides[axis + 1];
  strides[axis] = step.attributes[2] * strides[axis + 1];
  strides[axis + 1] *= step.attributes[3];
  copy(view, step.result);
}

void pad(const Step& step) {
  copy(broadcast(step.operands[1], step.result.shape), step.result);
  copy(step.operands[0], block(step.result, step.operands[0].shape, step.attributes));
}

void concat(const Step& step) {
  std::array<std::int64_t, max_rank> first{};
  for (const Array& part : step.operands) {
    copy(part, block(step.result, part.shape, first));
    first[axis_of(step)] += part.shape[axis_of(step)];
  }
}

void gather(const Step& step) {
  const Array& x = step.operands[0];
  const std::size_t axis = axis_of(step);
  const std::int64_t stride = x.layout.strides[axis] * info(x.dtype).bytes;
  Cursor out(step.result);
  Cursor lines = line_starts(x, axis, step.result.shape);
  Cursor indices(broadcast(step.operands[1], step.result.shape));
  for (auto left = element_count(step.result.shape); left > 0; --left) {
    const Signed index = std::clamp<Signed>(indices.read<Signed>(), 0, x.shape[axis] - 1);
    std::memcpy(out.next(), lines.next() + (index * stride), itemsize(x.dtype));
  }
}

void assign(const Step& step) {
  copy(step.operands[0], step.result);
  copy(step.operands[1], sliced(step.result, step.operands[1].shape, step.attributes));
}

void scatter(const Step& step) {
  const Array& result = step.result;
  const std::size_t axis = axis_of(step);
  const int bytes = info(result.dtype).bytes;
  Shape writes = result.shape;
  writes[axis] = step.operands[1].shape[axis];
  copy(step.operands[0], result);

  Cursor lines = line_starts(result, axis, writes);
  Cursor indices(broadcast(step.operands[1], writes));
  Cursor values(broadcast(step.operands[2], writes));
  std::vector<bool> written(static_cast<std::size_t>(element_count(result.shape)));
  for (auto left = element_count(writes); left > 0; --left) {
    std::byte* const line = lines.next();
    const std::byte* const value = values.next();
    const auto index = indices.read<Signed>();
    if (index < 0) continue;
    ensure(index < result.shape[axis], "a scatter's indices lie inside its axis");
    std::byte* const target = line + (index * result.layout.strides[axis] * bytes);
    const auto position = static_cast<std::size_t>((target - result.data) / bytes);
    ensure(!written[position], "a scatter's indices do not repeat");
    written[position] = true;
    std::memcpy(target, value, itemsize(result.dtype));
  }
}

void sort(const Step& step) {
  using Record = std::span<const Unsigned>;
  const Shape& shape = step.result.shape;
  const auto in_order = static_cast<std::size_t>(step.attributes[0]);
  const auto run = static_cast<std::size_t>(step.attributes[1]);
  const auto width = static_cast<std::size_t>(shape[2]);
  const auto before = [](Record a, Record b) { return std::ranges::lexicographical_compare(a, b); };

  Cursor in(broadcast(step.operands[0], shape));
  Cursor out(step.result);
  std::vector<Record> records(static_cast<std::size_t>(shape[1]));
  std::vector<Unsigned> words(records.size() * width);
  for (std::int64_t line = 0; line < shape[0]; ++line) {
    for (Unsigned& word : words) word = in.read<Unsigned>();
    for (std::size_t i = 0; i < records.size(); ++i) {
      records[i] = Record(words).subspan(i * width, width);
      ensure(i % in_order == 0 || before(records[i - 1], records[i]), "a sort's given runs are in order");
    }
    for (std::size_t first = 0; first < records.size(); first += run) {
      std::ranges::sort(std::span(records).subspan(first, std::min(run, records.size() - first)), before);
    }
    for (std::size_t i = 0; i < records.size(); ++i) {
      ensure(i % run == 0 || before(records[i - 1], records[i]), "no two of a sort's records are equal");
      for (const Unsigned word : records[i]) out.write(word);
    }
  }
}

}  // namespace vkfuse::detail::reference

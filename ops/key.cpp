#include "ops/key.hpp"

#include <algorithm>
#include <variant>

#include "ops/axes.hpp"
#include "ops/composer.hpp"
#include "ops/gather.hpp"
#include "ops/searching.hpp"

namespace vkfuse::detail {
namespace {

/// The axes of the tensor that a subscript uses up; none for an ellipsis, whose share is what is left.
std::size_t axes_used(const char* name, const Subscript& subscript) {
  if (const Tensor* tensor = std::get_if<Tensor>(&subscript)) {
    const Value& value = Access::value(name, *tensor);
    require_kind(name, value.dtype, kBool | kIntegral);
    return value.dtype == bool_ ? value.shape.size() : 1;
  }
  return std::holds_alternative<std::int64_t>(subscript) || std::holds_alternative<Slice>(subscript) ? 1 : 0;
}

/// Goes through a key from left to right.
class KeyReader {
 public:
  KeyReader(const char* name, const Shape& shape) : name_(name), shape_(&shape) {}

  Selection read(std::span<const Subscript> key) {
    std::size_t used = 0;
    std::size_t ellipses = 0;
    for (const Subscript& subscript : key) {
      used += axes_used(name_, subscript);
      ellipses += std::holds_alternative<Ellipsis>(subscript) ? 1 : 0;
    }
    if (ellipses > 1)
      fail(ErrorCode::InvalidArgument, name_, ": a key may have one ellipsis, not ", ellipses);
    if (used > shape_->size()) {
      fail(ErrorCode::InvalidArgument, name_, ": the key indexes ", used, " axes, which is too many for ",
           *shape_);
    }
    unnamed_ = shape_->size() - used;
    for (const Subscript& subscript : key) std::visit([this](const auto& each) { add(each); }, subscript);
    if (ellipses == 0) add(ellipsis);
    return finish();
  }

 private:
  // The axis of a new one, among `kept_`.
  static constexpr std::size_t kNew = max_rank;

  void add(std::int64_t index) {
    const std::int64_t length = (*shape_)[axis_];
    if (index < -length || index >= length) {
      fail(ErrorCode::OutOfRange, name_, ": the index ", index, " is out of range for axis ", axis_, " of ",
           *shape_);
    }
    const std::int64_t first = index < 0 ? index + length : index;
    place_indices();
    dropped_.push_back(axis_);
    slices_[axis_++] = {first, first + 1};
  }

  void add(const Slice& slice) {
    interrupted_ = place_.has_value();
    kept_.push_back(axis_);
    slices_[axis_++] = slice;
  }

  void add(Ellipsis /*unused*/) {
    interrupted_ = place_.has_value();
    for (std::size_t k = 0; k < unnamed_; ++k) add(Slice{});
  }

  void add(NewAxis /*unused*/) {
    interrupted_ = place_.has_value();
    kept_.push_back(kNew);
  }

  // A mask stands for the positions of its true elements in its axes, taken as one.
  void add(const Tensor& tensor) {
    const Composer op(name_);
    const bool is_mask = tensor.dtype() == bool_;
    if (is_mask) check_mask(name_, tensor.shape(), *shape_, axis_);
    const std::int64_t length = is_mask ? tensor.size() : (*shape_)[axis_];
    const Tensor own = is_mask ? find_true(name_, tensor).positions : checked_indices(name_, tensor, length);
    place_indices();
    for (std::size_t k = is_mask ? tensor.ndim() : 1; k > 0; --k) merged_.push_back(axis_++);

    distinct_ = is_mask && !indices_;
    merged_length_ = bounded_product(merged_length_, length);
    if (!indices_) {
      indices_ = own;
      return;
    }
    const Tensor outside = op.less(op(Op::Minimum, *indices_, own), 0);
    const Tensor joint = op.add(op.multiply(*indices_, length), own);
    indices_ = op.where(outside, -1, joint);
  }

  // The axes of the indices take the place of the first tensor or integer. But if anything else comes
  // between two of those, they go first.
  void place_indices() {
    if (!place_) place_ = kept_.size();
    if (interrupted_) place_ = 0;
  }

  Selection finish() {
    const Shape lengths = resolve_slices(name_, *shape_, std::span(slices_).first(shape_->size())).shape;
    const std::size_t rank = kept_.size() + (indices_ ? indices_->ndim() : 0);
    if (rank > max_rank) {
      fail(ErrorCode::InvalidArgument, name_, ": the key would give ", *shape_, " ", rank,
           " axes, but a tensor has at most ", max_rank);
    }

    Selection selection{.slices = slices_, .shape = {}, .indexed = std::nullopt};
    Order order = kInOrder;
    std::size_t ordered = 0;
    Shape merged;
    std::size_t merged_axis = 0;
    for (std::size_t k = 0; k <= kept_.size(); ++k) {
      if (indices_ && k == place_) {
        for (const std::int64_t length : indices_->shape()) selection.shape.push_back(length);
        for (const std::size_t axis : merged_) order[ordered++] = static_cast<std::int64_t>(axis);
        merged_axis = merged.size();
        merged.push_back(merged_length_);
      }
      if (k == kept_.size()) break;
      selection.shape.push_back(kept_[k] == kNew ? 1 : lengths[kept_[k]]);
      if (kept_[k] == kNew) continue;
      order[ordered++] = static_cast<std::int64_t>(kept_[k]);
      merged.push_back(lengths[kept_[k]]);
    }
    if (!indices_) return selection;
    for (const std::size_t axis : dropped_) order[ordered++] = static_cast<std::int64_t>(axis);
    selection.indexed = {order, merged, merged_axis, laid_along(name_, *indices_, merged_axis, merged.size()),
                         distinct_};
    return selection;
  }

  const char* name_;
  const Shape* shape_;
  std::size_t unnamed_ = 0;  // the axes that an ellipsis stands for
  std::size_t axis_ = 0;     // the next one
  std::array<Slice, max_rank> slices_;

  AxisList kept_;     // those that are sliced, and new ones
  AxisList dropped_;  // those that integers index
  AxisList merged_;   // those that tensors index
  std::int64_t merged_length_ = 1;
  std::optional<Tensor> indices_;  // into those, taken as one
  bool distinct_ = false;
  std::optional<std::size_t> place_;  // of the indices' axes, among `kept_`
  bool interrupted_ = false;
};

}  // namespace

Selection resolve_key(const char* name, const Shape& shape, std::span<const Subscript> key) {
  return KeyReader(name, shape).read(key);
}

void check_mask(const char* name, const Shape& mask, const Shape& shape, std::size_t axis) {
  if (axis + mask.size() > shape.size() || !std::equal(mask.begin(), mask.end(), shape.begin() + axis)) {
    fail(ErrorCode::InvalidArgument, name, ": a mask of shape ", mask, " does not match ", shape,
         " from axis ", axis, " on");
  }
}

}  // namespace vkfuse::detail

#include "bindings/c/call.hpp"

#include <algorithm>
#include <bit>

namespace vkfuse::c_api {

const char* to_chars(const char* text, const char* what) {
  if (text == nullptr) refuse(what, " is NULL");
  return text;
}

DType to_dtype(vkfuse_dtype dtype) {
  static_assert(VKFUSE_BOOL + static_cast<int>(DType::Float64) == VKFUSE_FLOAT64);
  return to_enum(dtype, VKFUSE_BOOL, DType::Float64, "element type");
}

std::optional<DType> optional_dtype(vkfuse_dtype dtype) {
  return dtype == VKFUSE_DEFAULT_DTYPE ? std::nullopt : std::optional(to_dtype(dtype));
}

std::span<const std::int64_t> per_axis(const std::int64_t* numbers, std::size_t axes, std::size_t each) {
  static_assert(max_rank == VKFUSE_MAX_RANK);
  if (axes > max_rank) refuse(axes, " axes are given, but a tensor has at most ", max_rank);
  return span_of(numbers, axes * each);
}

Shape to_shape(const std::int64_t* lengths, std::size_t ndim) { return Shape(per_axis(lengths, ndim)); }

Axes to_axes(const std::int64_t* axes, std::size_t count) {
  return count == VKFUSE_ALL_AXES ? Axes::all() : Axes(per_axis(axes, count));
}

std::optional<Tensor> optional_tensor(vkfuse_tensor handle) {
  return is_none(handle) ? std::nullopt : std::optional(get(handle));
}

std::vector<Tensor> get(const vkfuse_tensor* handles, std::size_t count) {
  return convert_all(handles, count, get<vkfuse_tensor>);
}

std::optional<Scalar> find_scalar(vkfuse_operand operand) {
  switch (operand.id) {
    case first_id(Kind::Bool): return operand.number != 0;
    case first_id(Kind::Signed): return static_cast<std::int64_t>(operand.number);
    case first_id(Kind::Unsigned): return operand.number;
    case first_id(Kind::Real): return std::bit_cast<double>(operand.number);
    default: return std::nullopt;
  }
}

Scalar to_scalar(vkfuse_scalar scalar) {
  const std::optional<Scalar> found = find_scalar(scalar);
  if (!found) refuse_handle(scalar.id, Kind::Real);
  return *found;
}

Operands::Operands(const vkfuse_operand* operands, std::size_t count)
    : held_(convert_all(operands, count, [](vkfuse_operand operand) { return Operand(operand); })),
      references_(held_.begin(), held_.end()) {}

void give(std::string text, vkfuse_text& place) {
  const auto held = std::make_shared<const std::string>(std::move(text));
  place = {.id = TableOf<vkfuse_text>::add(held), .chars = held->c_str()};
}

void check_room(std::size_t results, std::size_t places) {
  if (results != places) refuse("the number of results is ", results, ", not ", places);
}

void give_all(const std::vector<Tensor>& tensors, std::span<vkfuse_tensor> places) {
  check_room(tensors.size(), places.size());
  std::vector<vkfuse_tensor> handles(tensors.size());
  try {
    for (std::size_t k = 0; k < tensors.size(); ++k) give(tensors[k], handles[k]);
  } catch (...) {
    std::ranges::for_each(handles, release<vkfuse_tensor>);
    throw;
  }
  std::ranges::copy(handles, places.begin());
}

void give_each(const std::vector<Tensor>& tensors, std::initializer_list<vkfuse_tensor*> places) {
  for (vkfuse_tensor* place : places) at(place);
  std::vector<vkfuse_tensor> handles(places.size());
  give_all(tensors, handles);
  for (std::size_t k = 0; vkfuse_tensor* place : places) *place = handles[k++];
}

}  // namespace vkfuse::c_api

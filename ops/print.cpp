// Prints tensors in NumPy's layout: nested, aligned, wrapped, and with the middle of long axes left out.

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <concepts>
#include <limits>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "ir/text.hpp"
#include "ops/views.hpp"
#include "runtime/value.hpp"

namespace vkfuse {
namespace {

constexpr std::int64_t kMostInFull = 1000;  // elements
constexpr std::int64_t kEdge = 3;           // entries kept at each end of a shortened axis
constexpr std::size_t kLineWidth = 75;
constexpr int kMostDecimals = 8;
constexpr std::string_view kOpening = "Tensor(";

using Cells = std::vector<std::string>;

bool is_shortened(const Tensor& tensor, std::size_t axis) {
  return tensor.size() > kMostInFull && tensor.shape()[axis] > 2 * kEdge;
}

/// The elements that get printed. They are picked on the device, so that only they are read back.
Tensor shown_part(const Tensor& tensor) {
  Tensor shown = tensor;
  for (std::size_t axis = 0; axis < tensor.ndim(); ++axis) {
    if (!is_shortened(tensor, axis)) continue;
    const std::array ends = {detail::sliced_along("to_string", shown, axis, {.stop = kEdge}),
                             detail::sliced_along("to_string", shown, axis, {.start = -kEdge})};
    shown = detail::joined("to_string", ends, static_cast<std::int64_t>(axis));
  }
  return shown;
}

/// Whether the magnitudes are too large, too small or too far apart for a common decimal point.
template <std::floating_point T>
bool needs_exponent(const std::vector<T>& values) {
  T least = std::numeric_limits<T>::infinity();
  T greatest = 0;
  for (const T value : values) {
    if (!std::isfinite(value) || value == 0) continue;
    least = std::min(least, std::abs(value));
    greatest = std::max(greatest, std::abs(value));
  }
  return greatest >= static_cast<T>(1e8) || least < static_cast<T>(1e-4) || greatest / least > 1000;
}

/// A finite number's text, split so that it can be aligned with others.
struct Digits {
  std::string whole;
  std::string decimals;
  std::string exponent;
};

/// The fewest digits that tell `value` from its neighbours, but no more than `most` decimals.
template <std::floating_point T>
Digits digits(T value, std::chars_format format, std::optional<int> most = std::nullopt) {
  std::array<char, 64> buffer{};
  char* const first = buffer.data();
  char* const last = first + buffer.size();
  const std::string text(first, most ? std::to_chars(first, last, value, format, *most).ptr
                                     : std::to_chars(first, last, value, format).ptr);
  const std::size_t exponent = std::min(text.find('e'), text.size());
  const std::size_t point = std::min(text.find('.'), exponent);
  std::string decimals = point < exponent ? text.substr(point + 1, exponent - point - 1) : "";
  if (!most && decimals.size() > kMostDecimals) return digits(value, format, kMostDecimals);
  decimals.erase(decimals.find_last_not_of('0') + 1);
  return {.whole = text.substr(0, point), .decimals = decimals, .exponent = text.substr(exponent)};
}

template <std::floating_point T>
Cells format(const std::vector<T>& values) {
  const bool scientific = needs_exponent(values);
  const std::chars_format style = scientific ? std::chars_format::scientific : std::chars_format::fixed;
  std::size_t decimals = 0;
  std::size_t exponent = 0;
  for (const T value : values) {
    if (!std::isfinite(value)) continue;
    const Digits parts = digits(value, style);
    decimals = std::max(decimals, parts.decimals.size());
    exponent = std::max(exponent, parts.exponent.size());
  }
  Cells cells;
  for (const T value : values) {
    if (std::isnan(value)) {
      cells.emplace_back("nan");
    } else if (std::isinf(value)) {
      cells.emplace_back(value < 0 ? "-inf" : "inf");
    } else {
      Digits parts = digits(value, style);
      parts.decimals.resize(decimals, scientific ? '0' : ' ');
      if (scientific) parts.exponent.insert(2, exponent - parts.exponent.size(), '0');  // after "e+"
      cells.push_back(detail::cat(parts.whole, ".", parts.decimals, parts.exponent));
    }
  }
  return cells;
}

template <std::integral T>
Cells format(const std::vector<T>& values) {
  Cells cells;
  for (const T value : values) {
    if constexpr (std::same_as<T, bool>) {
      cells.emplace_back(value ? "true" : "false");
    } else {
      cells.push_back(std::to_string(value));
    }
  }
  return cells;
}

/// For each 16-bit float, the number with the fewest digits that rounds to it.
template <class Half>
std::vector<double> shortest_decimals(const std::vector<Half>& values) {
  std::vector<double> decimals;
  for (const Half value : values) {
    double decimal = value;
    for (int places = 0; std::isfinite(decimal); ++places) {
      std::array<char, 32> text{};
      const char* last = std::to_chars(text.data(), text.data() + text.size(), static_cast<double>(value),
                                       std::chars_format::scientific, places)
                             .ptr;
      std::from_chars(text.data(), last, decimal);
      if (Half(decimal).bits == value.bits) break;
    }
    decimals.push_back(decimal);
  }
  return decimals;
}

/// The text of each element, all of one width.
Cells read_cells(const Tensor& tensor) {
  Cells cells;
  switch (tensor.dtype()) {
    case DType::Bool: cells = format(tensor.to_vector<bool>()); break;
    case DType::Int8: cells = format(tensor.to_vector<std::int8_t>()); break;
    case DType::Int16: cells = format(tensor.to_vector<std::int16_t>()); break;
    case DType::Int32: cells = format(tensor.to_vector<std::int32_t>()); break;
    case DType::Int64: cells = format(tensor.to_vector<std::int64_t>()); break;
    case DType::UInt8: cells = format(tensor.to_vector<std::uint8_t>()); break;
    case DType::UInt16: cells = format(tensor.to_vector<std::uint16_t>()); break;
    case DType::UInt32: cells = format(tensor.to_vector<std::uint32_t>()); break;
    case DType::UInt64: cells = format(tensor.to_vector<std::uint64_t>()); break;
    case DType::Float16: cells = format(shortest_decimals(tensor.to_vector<Float16>())); break;
    case DType::BFloat16: cells = format(shortest_decimals(tensor.to_vector<BFloat16>())); break;
    case DType::Float32: cells = format(tensor.to_vector<float>()); break;
    case DType::Float64: cells = format(tensor.to_vector<double>()); break;
  }
  const std::size_t width = std::ranges::max(cells, {}, &std::string::size).size();
  for (std::string& cell : cells) cell.insert(0, width - cell.size(), ' ');
  return cells;
}

/// Appends a tensor's cells to a text, within their brackets.
class Nester {
 public:
  Nester(const Tensor& tensor, std::string& text)
      : tensor_(tensor), cells_(read_cells(shown_part(tensor))), text_(text) {}

  void append_axis(std::size_t axis) {
    if (axis == tensor_.ndim()) {
      text_ += cells_[next_cell_++];
      return;
    }
    const bool shortened = is_shortened(tensor_, axis);
    const std::int64_t entries = shortened ? 2 * kEdge : tensor_.shape()[axis];
    text_ += '[';
    for (std::int64_t entry = 0; entry < entries; ++entry) {
      if (shortened && entry == kEdge) {
        separate(axis, 3);
        text_ += "...";
      }
      if (entry > 0) separate(axis, cells_.front().size());
      append_axis(axis + 1);
    }
    text_ += ']';
  }

 private:
  /// Ends an entry of `axis`. On the last axis, the next one stays on the line if its `width` fits there.
  void separate(std::size_t axis, std::size_t width) {
    const std::size_t inner_axes = tensor_.ndim() - 1 - axis;
    text_ += ',';
    const std::size_t column = text_.size() - (text_.rfind('\n') + 1);
    if (inner_axes == 0 && column + 1 + width + tensor_.ndim() <= kLineWidth) {
      text_ += ' ';
      return;
    }
    text_.append(std::max<std::size_t>(inner_axes, 1), '\n');
    text_.append(kOpening.size() + axis + 1, ' ');
  }

  const Tensor& tensor_;
  Cells cells_;
  std::size_t next_cell_ = 0;
  std::string& text_;
};

}  // namespace

std::string to_string(const Tensor& tensor) {
  const detail::Value& value = detail::Access::value("to_string", tensor);
  std::string text(kOpening);
  if (value.size == 0) {
    text += "[]";
  } else {
    Nester(tensor, text).append_axis(0);
  }
  detail::append(text, ", shape=", value.shape, ", dtype=", value.dtype, ")");
  return text;
}

std::ostream& operator<<(std::ostream& out, const Tensor& tensor) { return out << to_string(tensor); }

}  // namespace vkfuse

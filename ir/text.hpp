#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

#include "absl/strings/str_cat.h"
#include "vkfuse/dtype.hpp"
#include "vkfuse/shape.hpp"

namespace vkfuse::detail {

/// Makes a part of a text fit for `absl::StrCat`. In Debian 12's abseil that takes no `std::string_view`.
template <class Part>
decltype(auto) printable(const Part& part) {
  if constexpr (std::is_same_v<Part, std::string_view>) {
    return absl::string_view(part.data(), part.size());
  } else if constexpr (std::is_same_v<Part, Shape> || std::is_same_v<Part, DType>) {
    return std::string(to_string(part));
  } else {
    return (part);
  }
}

/// The parts joined: strings, numbers, shapes and types.
template <class... Parts>
std::string cat(const Parts&... parts) {
  return absl::StrCat(printable(parts)...);
}

template <class... Parts>
void append(std::string& text, const Parts&... parts) {
  absl::StrAppend(&text, printable(parts)...);
}

/// A hash of a stage's description, or of any text; the same in every process.
std::uint64_t fingerprint(std::string_view text);

/// The line above a stage's description.
std::string stage_heading(std::string_view stage, std::uint64_t fingerprint);

/// Such as "512 B" or "16.0 MiB".
std::string describe_bytes(std::int64_t bytes);

}  // namespace vkfuse::detail

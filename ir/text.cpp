#include "ir/text.hpp"

#include <xxhash.h>

#include <array>

#include "absl/strings/str_format.h"

namespace vkfuse::detail {

std::uint64_t fingerprint(std::string_view text) { return XXH3_64bits(text.data(), text.size()); }

std::string stage_heading(std::string_view stage, std::uint64_t fingerprint) {
  return cat("stage ", stage, ", fingerprint ", absl::Hex(fingerprint, absl::kZeroPad16), "\n");
}

std::string describe_bytes(std::int64_t bytes) {
  if (bytes < 1024) return cat(bytes, " B");
  constexpr std::array kUnits = {"KiB", "MiB", "GiB"};
  double amount = static_cast<double>(bytes) / 1024;
  std::size_t unit = 0;
  for (; amount >= 1024 && unit + 1 < kUnits.size(); ++unit) amount /= 1024;
  return absl::StrFormat("%.1f %s", amount, kUnits[unit]);
}

}  // namespace vkfuse::detail

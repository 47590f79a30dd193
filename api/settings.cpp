#include "api/settings.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "ir/diagnostics.hpp"
#include "runtime/backend.hpp"

namespace vkfuse::detail {
namespace {

// An unset variable reads as an empty one.
std::string variable(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): we never change the environment
  return value == nullptr ? "" : value;
}

std::string word(const char* name) {
  const std::string value = variable(name);
  return absl::AsciiStrToLower(absl::StripAsciiWhitespace(value));
}

[[noreturn]] void fail_variable(const char* name, const char* expected) {
  fail(ErrorCode::InvalidArgument, name, " is '", variable(name), "', but must be ", expected);
}

bool is_off(std::string_view value) {
  return value == "0" || value == "off" || value == "false" || value == "no";
}

Emulate emulate_from_environment() {
  const std::string value = word("VKFUSE_EMULATE");
  if (value.empty() || value == "none" || is_off(value)) return Emulate::None;
  if (value == "gpu") return Emulate::Gpu;
  if (value == "minimal") return Emulate::Minimal;
  fail_variable("VKFUSE_EMULATE", "gpu, minimal or none");
}

std::uint64_t budget_from_environment() {
  const std::string value = word("VKFUSE_MEMORY_BUDGET");
  if (value.empty()) return kNoBudget;
  const std::size_t digits = std::min(value.find_first_not_of("0123456789"), value.size());
  std::string unit = value.substr(digits);
  absl::StripAsciiWhitespace(&unit);

  constexpr std::array<std::array<std::string_view, 2>, 4> kUnits = {
      {{"", "b"}, {"k", "kib"}, {"m", "mib"}, {"g", "gib"}}};
  std::uint64_t count = 0;
  const bool counted = absl::SimpleAtoi(value.substr(0, digits), &count) && count > 0;
  for (std::size_t power = 0; counted && power < kUnits.size(); ++power) {
    const std::uint64_t scale = std::uint64_t{1} << (10 * power);
    if (unit == kUnits[power][0] || unit == kUnits[power][1])
      return std::min(count, kNoBudget / scale) * scale;
  }
  fail_variable("VKFUSE_MEMORY_BUDGET", "a whole number of bytes, KiB, MiB or GiB, such as 512MiB");
}

std::filesystem::path cache_dir_from_environment() {
  if (is_off(word("VKFUSE_CACHE_DIR"))) return {};
  if (std::string chosen = variable("VKFUSE_CACHE_DIR"); !chosen.empty()) return chosen;
  // The XDG specification says to ignore a relative path.
  if (const std::filesystem::path base = variable("XDG_CACHE_HOME"); base.is_absolute()) {
    return base / "vkfuse" / "kernels";
  }
  const std::filesystem::path home = variable("HOME");
  return home.empty() ? home : home / ".cache" / "vkfuse" / "kernels";
}

}  // namespace

bool switch_from_environment(const char* name, bool otherwise) {
  const std::string value = word(name);
  if (value.empty()) return otherwise;
  if (is_off(value)) return false;
  if (value == "1" || value == "on" || value == "true" || value == "yes") return true;
  fail_variable(name, "on or off (1 or 0)");
}

Settings resolve(const DeviceOptions& options) {
  const std::uint64_t budget = options.memory_budget ? *options.memory_budget : budget_from_environment();
  if (budget == 0) fail(ErrorCode::InvalidArgument, "memory_budget is 0; leave it unset for no budget");
  return {
      .name = options.name ? *options.name : variable("VKFUSE_DEVICE"),
      .fusion = options.fusion ? *options.fusion : switch_from_environment("VKFUSE_FUSION", true),
      .memory_budget = static_cast<std::int64_t>(std::min<std::uint64_t>(budget, kNoBudget)),
      .cache_dir = options.cache_dir ? *options.cache_dir : cache_dir_from_environment(),
      .emulate = options.emulate ? *options.emulate : emulate_from_environment(),
      .verify = options.verify ? *options.verify : switch_from_environment("VKFUSE_VERIFY", false),
      .autotune = options.autotune ? *options.autotune : switch_from_environment("VKFUSE_AUTOTUNE", false),
  };
}

}  // namespace vkfuse::detail

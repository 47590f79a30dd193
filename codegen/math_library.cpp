#include "codegen/math_library.hpp"

#include <algorithm>
#include <iterator>
#include <vector>

#include "absl/strings/ascii.h"
#include "ir/text.hpp"

namespace vkfuse::detail {
namespace {

struct File {
  std::string_view name;
  std::string_view text;
};

// NOLINTNEXTLINE(modernize-avoid-c-arrays): the build decides its length
constexpr File kFiles[] = {
#include "codegen/glsl_files.inc"
};

void link(std::string_view code, std::vector<const File*>& seen, std::string& definitions) {
  constexpr std::string_view kPrefix = "vf_";
  for (std::size_t at = code.find(kPrefix); at != std::string_view::npos; at = code.find(kPrefix, at + 1)) {
    const std::string_view rest = code.substr(at + kPrefix.size());
    const std::string_view name(
        rest.begin(), std::ranges::find_if(rest, [](char c) { return c != '_' && !absl::ascii_isalnum(c); }));
    const File* file = std::ranges::find(kFiles, name, &File::name);
    if (file == std::end(kFiles) || std::ranges::count(seen, file) > 0) continue;
    seen.push_back(file);
    link(file->text, seen, definitions);
    append(definitions, file->text, "\n");
  }
}

}  // namespace

std::string link_math_library(std::string_view code) {
  std::vector<const File*> seen;
  std::string definitions;
  link(code, seen, definitions);
  return definitions;
}

}  // namespace vkfuse::detail

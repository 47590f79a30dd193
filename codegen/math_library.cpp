#include "codegen/math_library.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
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

// The words that a file for both widths may use, each with its meaning in 32 bits and in 64.
struct Word {
  const char* generic;
  const char* narrow;
  const char* wide;
};
constexpr auto kWords = std::to_array<Word>({
    {"_fN", "_f32", "_f64"},
    {"_iN", "_i32", "_i64"},
    {"_uN", "_u32", "_u64"},
    {"floatN", "float", "double"},
    {"vec2N", "vec2", "dvec2"},
    {"intN", "int", "int64_t"},
    {"uintN", "uint", "uint64_t"},
    {"floatNBitsToInt", "floatBitsToInt", "doubleBitsToInt64"},
    {"intBitsToFloatN", "intBitsToFloat", "int64BitsToDouble"},
    {"WIDTH", "32", "64"},
    {"FRACTION", "23", "52"},
    {"BIAS", "127", "1023"},
    {"INT_MAX", "0x7fffffff", "0x7fffffffffffffffl"},
    {"INFINITY_BITS", "0x7f800000", "0x7ff0000000000000l"},
});

// The text of each function, by its name without the prefix.
using Library = std::map<std::string, std::string>;

Library read_library() {
  Library library;
  for (const auto& [name, text] : kFiles) {
    const std::string stem(name);
    if (name.find('N') == std::string_view::npos) {
      library.emplace(stem, text);
      continue;
    }
    for (const bool wide : {false, true}) {
      std::vector<std::pair<std::string, std::string>> meanings;
      meanings.reserve(kWords.size());
      for (const Word& word : kWords) meanings.emplace_back(word.generic, wide ? word.wide : word.narrow);
      library.emplace(absl::StrReplaceAll(stem, {{"N", wide ? "64" : "32"}}),
                      absl::StrReplaceAll(std::string(text), meanings));
    }
  }
  return library;
}

void link(std::string_view code, std::vector<std::string_view>& seen, std::string& definitions) {
  // Never destroyed: a kernel may be generated while the process exits.
  static const Library& library = *new Library(read_library());
  constexpr std::string_view kPrefix = "vf_";
  for (std::size_t at = code.find(kPrefix); at != std::string_view::npos; at = code.find(kPrefix, at + 1)) {
    const std::string_view rest = code.substr(at + kPrefix.size());
    const auto function = library.find(std::string(rest.begin(), std::ranges::find_if(rest, [](char c) {
                                                     return c != '_' && !absl::ascii_isalnum(c);
                                                   })));
    if (function == library.end() || std::ranges::count(seen, function->first) > 0) continue;
    seen.emplace_back(function->first);
    link(function->second, seen, definitions);
    append(definitions, function->second, "\n");
  }
}

}  // namespace

std::string link_math_library(std::string_view code) {
  std::vector<std::string_view> seen;
  std::string definitions;
  link(code, seen, definitions);
  return definitions;
}

}  // namespace vkfuse::detail

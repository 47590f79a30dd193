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

struct Function {
  std::string text;
  std::vector<const Function*> callees{};
};
// By name, without the prefix.
using Library = std::map<std::string, Function, std::less<>>;

// The functions that `code` names, in order.
std::vector<const Function*> named_in(std::string_view code, const Library& library) {
  std::vector<const Function*> found;
  // "vf_", by its rarest character.
  for (std::size_t at = code.find('_', 2); at != std::string_view::npos; at = code.find('_', at + 1)) {
    if (code[at - 2] != 'v' || code[at - 1] != 'f') continue;
    const std::string_view rest = code.substr(at + 1);
    const auto end = std::ranges::find_if(rest, [](char c) { return c != '_' && !absl::ascii_isalnum(c); });
    const auto function = library.find(std::string_view(rest.begin(), end));
    if (function != library.end()) found.push_back(&function->second);
  }
  return found;
}

Library read_library() {
  Library library;
  for (const auto& [name, text] : kFiles) {
    const std::string stem(name);
    if (name.find('N') == std::string_view::npos) {
      library.emplace(stem, Function{std::string(text)});
      continue;
    }
    for (const bool wide : {false, true}) {
      std::vector<std::pair<std::string, std::string>> meanings;
      meanings.reserve(kWords.size());
      for (const Word& word : kWords) meanings.emplace_back(word.generic, wide ? word.wide : word.narrow);
      library.emplace(absl::StrReplaceAll(stem, {{"N", wide ? "64" : "32"}}),
                      Function{absl::StrReplaceAll(std::string(text), meanings)});
    }
  }
  for (auto& [name, function] : library) function.callees = named_in(function.text, library);
  return library;
}

void link(const std::vector<const Function*>& wanted, std::vector<const Function*>& seen,
          std::string& definitions) {
  for (const Function* function : wanted) {
    if (std::ranges::count(seen, function) > 0) continue;
    seen.push_back(function);
    link(function->callees, seen, definitions);
    append(definitions, function->text, "\n");
  }
}

}  // namespace

std::string link_math_library(std::string_view code) {
  // Never destroyed: a kernel may be generated while the process exits.
  static const Library& library = *new Library(read_library());
  std::vector<const Function*> seen;
  std::string definitions;
  link(named_in(code, library), seen, definitions);
  return definitions;
}

}  // namespace vkfuse::detail

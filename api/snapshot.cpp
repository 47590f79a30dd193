#include <algorithm>
#include <fstream>
#include <iterator>

#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "api/settings.hpp"
#include "ir/diagnostics.hpp"
#include "vkfuse/testing.hpp"

namespace vkfuse::testing {
namespace {

using detail::append;
using detail::cat;
using Lines = std::vector<std::string>;

constexpr std::size_t kContext = 3;
constexpr std::size_t kLargestTable = std::size_t{1} << 24U;

struct Edit {
  char mark;
  const std::string* line;
};

// By the longest common subsequence of what lies between the common start and end.
std::vector<Edit> edits(const Lines& from, const Lines& to) {
  const auto start = static_cast<std::size_t>(std::ranges::mismatch(from, to).in1 - from.begin());
  std::size_t rows = from.size() - start;
  std::size_t columns = to.size() - start;
  for (; rows > 0 && columns > 0 && from[start + rows - 1] == to[start + columns - 1]; --rows) --columns;

  const bool small = rows * columns <= kLargestTable;
  std::vector<std::uint32_t> table(small ? (rows + 1) * (columns + 1) : 0);
  const auto common = [&](std::size_t i, std::size_t j) -> std::uint32_t& {
    return table[(i * (columns + 1)) + j];
  };
  for (std::size_t i = small ? rows : 0; i-- > 0;) {
    for (std::size_t j = columns; j-- > 0;) {
      common(i, j) = from[start + i] == to[start + j] ? common(i + 1, j + 1) + 1
                                                      : std::max(common(i + 1, j), common(i, j + 1));
    }
  }

  std::vector<Edit> found;
  found.reserve(from.size());
  for (std::size_t k = 0; k < start; ++k) found.push_back({' ', &from[k]});
  for (std::size_t i = 0, j = 0; i < rows || j < columns;) {
    if (i < rows && j < columns && from[start + i] == to[start + j]) {
      found.push_back({' ', &from[start + i++]});
      ++j;
    } else if (i < rows && (j == columns || !small || common(i + 1, j) >= common(i, j + 1))) {
      found.push_back({'-', &from[start + i++]});
    } else {
      found.push_back({'+', &to[start + j++]});
    }
  }
  for (std::size_t k = start + rows; k < from.size(); ++k) found.push_back({' ', &from[k]});
  return found;
}

std::string unified_diff(const std::string& stored, const std::string& text) {
  const Lines from = absl::StrSplit(stored, '\n');
  const Lines to = absl::StrSplit(text, '\n');
  const std::vector<Edit> all = edits(from, to);
  const auto count = [&](std::size_t first, std::size_t last, char without) {
    return std::ranges::count_if(std::span(all).subspan(first, last - first),
                                 [&](const Edit& edit) { return edit.mark != without; });
  };
  std::string diff;
  for (std::size_t at = 0; at < all.size(); ++at) {
    if (all[at].mark == ' ') continue;
    const std::size_t first = at - std::min(at, kContext);
    for (std::size_t next = at + 1; next < all.size() && next <= at + (2 * kContext) + 1; ++next) {
      if (all[next].mark != ' ') at = next;
    }
    const std::size_t last = std::min(at + kContext + 1, all.size());
    append(diff, "@@ -", count(0, first, '+') + 1, ",", count(first, last, '+'), " +",
           count(0, first, '-') + 1, ",", count(first, last, '-'), " @@\n");
    for (std::size_t k = first; k < last; ++k) diff += all[k].mark + *all[k].line + '\n';
  }
  return diff;
}

// Git may have changed the line ends, and an editor the last one.
std::string normalized(const std::string& text) {
  std::string lines = absl::StrReplaceAll(text, {{"\r\n", "\n"}});
  if (lines.ends_with('\n')) lines.pop_back();
  return lines;
}

}  // namespace

Verdict match_snapshot(std::string_view text, const std::filesystem::path& file,
                       const SnapshotOptions& options) {
  const bool update =
      options.update ? *options.update : detail::switch_from_environment("VKFUSE_UPDATE_SNAPSHOTS", false);
  std::error_code ignored;  // opening the file then fails
  if (update) {
    std::filesystem::create_directories(file.parent_path(), ignored);
    std::ofstream out(file, std::ios::binary);
    if (!(out << text << std::flush))
      detail::fail(ErrorCode::Io, "match_snapshot: cannot write ", file.string());
    return {true, cat("wrote ", file.string())};
  }
  std::ifstream in(file, std::ios::binary);
  if (!in || std::filesystem::is_directory(file, ignored)) {
    return {false,
            cat("there is no snapshot to read at ", file.string(), "; VKFUSE_UPDATE_SNAPSHOTS=1 writes it")};
  }
  const std::string stored = normalized({std::istreambuf_iterator<char>(in), {}});
  const std::string now = normalized(std::string(text));
  if (stored == now) return {true, cat("matches ", file.string())};
  return {false, cat("--- ", file.string(), "\n+++ now\n", unified_diff(stored, now),
                     "If the change is intended, VKFUSE_UPDATE_SNAPSHOTS=1 accepts it.")};
}

}  // namespace vkfuse::testing

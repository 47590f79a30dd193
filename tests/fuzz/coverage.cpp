#include "tests/fuzz/coverage.hpp"

#include <utility>

#include "fusion/cut.hpp"
#include "ir/kernel.hpp"
#include "ir/text.hpp"
#include "tests/fuzz/operations.hpp"

namespace vkfuse::fuzz {
namespace {

using detail::cat;

constexpr const char* kIndexError = "an index out of range";

/// As `explain` spells them.
std::vector<std::string> landmarks() {
  using enum detail::Skeleton;
  std::vector<std::string> all(detail::kCutReasons.begin(), detail::kCutReasons.end());
  // Users' code has tests of its own.
  all.erase(all.begin() + static_cast<int>(detail::CutReason::CustomKernel));
  for (const auto skeleton : {Map, Row, Contract, Scan, Sort})
    all.push_back(cat(": ", skeleton_name(skeleton)));
  return all;
}

std::string primitive(std::size_t op) { return cat("the primitive ", detail::kOps[op].name); }

}  // namespace

void Coverage::note(const Program& program) {
  for (const Instruction& instruction : program) {
    if (!instruction.has_result()) continue;
    seen_.insert(
        {cat(instruction.operation), cat(instruction.dtype), cat("rank ", instruction.shape.size())});
  }
}

void Coverage::note_plan(const std::string& explanation) {
  for (std::string& landmark : landmarks()) {
    if (explanation.find(landmark) != std::string::npos) seen_.insert(std::move(landmark));
  }
}

void Coverage::note_primitive(std::size_t op) { seen_.insert(primitive(op)); }

void Coverage::note_index_error() { seen_.insert(kIndexError); }

std::vector<std::string> Coverage::missing_in_plans(const std::vector<DType>& types) const {
  std::vector<std::string> wanted = landmarks();
  for (const DType dtype : types) wanted.push_back(cat(dtype));
  return unseen(std::move(wanted));
}

std::vector<std::string> Coverage::missing_in_programs() const {
  std::vector<std::string> wanted = {kIndexError};
  for (const auto& [name, operation] : operations()) wanted.emplace_back(name);
  for (std::size_t op = 0; op < detail::kOps.size(); ++op) {
    if (!is_custom(static_cast<detail::Op>(op))) wanted.push_back(primitive(op));
  }
  for (std::size_t rank = 0; rank <= max_rank; ++rank) wanted.push_back(cat("rank ", rank));
  return unseen(std::move(wanted));
}

std::vector<std::string> Coverage::unseen(std::vector<std::string> wanted) const {
  std::erase_if(wanted, [&](const std::string& one) { return seen_.contains(one); });
  return wanted;
}

}  // namespace vkfuse::fuzz

#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "tests/fuzz/program.hpp"

namespace vkfuse::fuzz {

/// What programs have reached.
class Coverage {
 public:
  /// Notes its operations, types and ranks.
  void note(const Program& program);
  /// Notes the skeletons and reasons for a cut in the text of `explain`.
  void note_plan(const std::string& explanation);
  void note_primitive(std::size_t op);
  void note_index_error();

  /// The types, skeletons and reasons for a cut that were not reached. A few dozen programs reach them all.
  [[nodiscard]] std::vector<std::string> missing_in_plans(const std::vector<DType>& types) const;
  /// The operations, primitives and ranks that were not reached, and an index out of range if there was none.
  [[nodiscard]] std::vector<std::string> missing_in_programs() const;

 private:
  [[nodiscard]] std::vector<std::string> unseen(std::vector<std::string> wanted) const;

  std::set<std::string> seen_;
};

}  // namespace vkfuse::fuzz

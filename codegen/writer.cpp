#include "codegen/writer.hpp"

#include <algorithm>

#include "absl/strings/ascii.h"

namespace vkfuse::detail {

void Writer::close(const std::string& trailer) {
  scopes_.pop_back();
  line("}", trailer);
}

std::string Writer::let(const std::string& type, const char* prefix, const std::string& expression) {
  const bool simple =
      std::ranges::all_of(expression, [](char c) { return c == '_' || absl::ascii_isalnum(c); });
  if (simple) return expression;
  if (const std::string* known = recall(expression)) return *known;
  const std::string name = fresh_name(prefix);
  line(type, " ", name, " = ", expression, ";");
  return remember(expression, name);
}

const std::string* Writer::recall(const std::string& key) const {
  for (const auto& scope : scopes_) {
    if (const auto found = scope.find(key); found != scope.end()) return &found->second;
  }
  return nullptr;
}

const std::string& Writer::remember(const std::string& key, const std::string& value) {
  return scopes_.back()[key] = value;
}

void Writer::require(const char* extension) {
  if (declared_.insert(extension).second) append(extensions_, "#extension ", extension, " : require\n");
}

void Writer::declare(const std::string& declaration) {
  if (declared_.insert(declaration).second) append(declarations_, declaration, "\n");
}

}  // namespace vkfuse::detail

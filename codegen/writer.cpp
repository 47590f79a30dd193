#include "codegen/writer.hpp"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"

namespace vkfuse::detail {

Writer::Writer() {
  body_.reserve(8192);
  expressions_.reserve(112);
  topics_.reserve(28);
}

void Writer::close(const std::string& trailer) {
  scopes_.pop_back();
  line("}", trailer);
}

bool Writer::is_visible(const Name& name) const {
  return std::ranges::find(scopes_, name.scope) != scopes_.end();
}

std::string Writer::let(const std::string& type, const char* prefix, std::string expression) {
  const bool simple =
      std::ranges::all_of(expression, [](char c) { return c == '_' || absl::ascii_isalnum(c); });
  if (simple) return expression;
  auto& [kept, name] = *expressions_.try_emplace(std::move(expression)).first;
  if (!is_visible(name)) {
    name = {fresh_name(prefix), scopes_.back()};
    line(type, " ", name.text, " = ", kept, ";");
  }
  return name.text;
}

const std::string* Writer::recall(Topic topic) const {
  const auto found = topics_.find(topic);
  return found != topics_.end() && is_visible(found->second) ? &found->second.text : nullptr;
}

const std::string& Writer::remember(Topic topic, std::string name) {
  return (topics_[topic] = {std::move(name), scopes_.back()}).text;
}

void Writer::require(std::string_view extension) {
  if (std::ranges::find(required_, extension) != required_.end()) return;
  required_.push_back(extension);
  append(extensions_, "#extension ", extension, " : require\n");
}

void Writer::declare(const std::string& declaration) {
  if (is_new(declaration)) append(declarations_, declaration, "\n");
}

}  // namespace vkfuse::detail

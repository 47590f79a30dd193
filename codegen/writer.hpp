#pragma once

#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "ir/text.hpp"

namespace vkfuse::detail {

inline constexpr const char* kInt64Extension = "GL_EXT_shader_explicit_arithmetic_types_int64";

/// The text of a shader as it grows: the indented body of `main`, and what must come before it.
class Writer {
 public:
  template <class... Parts>
  void line(const Parts&... parts) {
    body_.append(2 * scopes_.size(), ' ');
    append(body_, parts..., "\n");
  }

  /// Starts a block after `parts`.
  template <class... Parts>
  void open(const Parts&... parts) {
    line(parts..., " {");
    scopes_.emplace_back();
  }
  /// Ends it, with `trailer` after the brace.
  void close(const std::string& trailer = "");

  /// A name that nothing else has.
  std::string fresh_name(const char* prefix) { return cat(prefix, names_++); }
  /// A constant that holds `expression`. Asking again, while it is in scope, gives the same one.
  std::string let(const std::string& type, const char* prefix, const std::string& expression);

  /// What was remembered under `key` in this scope or one around it, or null.
  [[nodiscard]] const std::string* recall(const std::string& key) const;
  const std::string& remember(const std::string& key, const std::string& value);

  /// These add their text once, however often they are called.
  void require(const char* extension);
  void declare(const std::string& declaration);

  [[nodiscard]] const std::string& extensions() const { return extensions_; }
  [[nodiscard]] const std::string& declarations() const { return declarations_; }
  [[nodiscard]] const std::string& body() const { return body_; }

 private:
  std::string extensions_;
  std::string declarations_;
  std::string body_;
  absl::flat_hash_set<std::string> declared_;
  std::vector<absl::flat_hash_map<std::string, std::string>> scopes_{1};
  int names_ = 0;
};

}  // namespace vkfuse::detail

#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "ir/text.hpp"

namespace vkfuse::detail {

inline constexpr const char* kInt64Extension = "GL_EXT_shader_explicit_arithmetic_types_int64";

/// The text of a shader as it grows: the indented body of `main`, and what must come before it.
class Writer {
 public:
  Writer();

  template <class... Parts>
  void line(const Parts&... parts) {
    body_.append(2 * scopes_.size(), ' ');
    append(body_, parts..., "\n");
  }

  /// Starts a block after `parts`.
  template <class... Parts>
  void open(const Parts&... parts) {
    line(parts..., " {");
    scopes_.push_back(++opened_);
  }
  /// Ends it, with `trailer` after the brace.
  void close(const std::string& trailer = "");

  /// A name that nothing else has.
  std::string fresh_name(const char* prefix) { return cat(prefix, names_++); }
  /// A constant that holds `expression`. Asking again, while it is in scope, gives the same one.
  std::string let(const std::string& type, const char* prefix, std::string expression);

  /// Something that has a name in the text.
  struct Topic {
    enum class Kind : std::uint8_t { Atom, Terms, Pack };
    Kind kind;
    std::uint32_t number;
    int binding = 0;

    friend bool operator==(const Topic&, const Topic&) = default;
    template <class H>
    friend H AbslHashValue(H h, const Topic& topic) {  // NOLINT(readability-identifier-naming)
      return H::combine(std::move(h), topic.kind, topic.number, topic.binding);
    }
  };
  /// What was remembered of it in this scope or one around it, or null.
  [[nodiscard]] const std::string* recall(Topic topic) const;
  const std::string& remember(Topic topic, std::string name);

  /// These add their text once, however often they are called.
  void require(std::string_view extension);
  void declare(const std::string& declaration);
  /// Whether `key` is given for the first time, which saves writing a long declaration again.
  bool is_new(const std::string& key) { return declared_.insert(key).second; }

  [[nodiscard]] const std::string& extensions() const { return extensions_; }
  [[nodiscard]] const std::string& declarations() const { return declarations_; }
  [[nodiscard]] const std::string& body() const { return body_; }

 private:
  struct Name {
    std::string text;
    int scope = -1;
  };
  [[nodiscard]] bool is_visible(const Name& name) const;

  std::string extensions_;
  std::string declarations_;
  std::string body_;
  absl::flat_hash_set<std::string> declared_;
  std::vector<std::string_view> required_;  // literals
  absl::flat_hash_map<std::string, Name> expressions_;
  absl::flat_hash_map<Topic, Name> topics_;
  std::vector<int> scopes_ = {0};  // the open ones, each with a number that no other ever has
  int opened_ = 0;
  int names_ = 0;
};

}  // namespace vkfuse::detail

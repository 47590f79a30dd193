#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "codegen/parameters.hpp"
#include "codegen/writer.hpp"

namespace vkfuse::detail {

/// The one place that knows how a buffer is reached: by descriptor or by address, and in words of which size.
/// It deals in zero-extended bits.
class Buffers {
 public:
  /// Adds the descriptors to `shader`.
  Buffers(const Kernel& kernel, const DeviceLimits& limits, std::span<const Reach> reaches, Writer& out,
          Parameters& parameters, Shader& shader);

  /// Unit number `at` of a binding, where a unit is one element or one pack. In a run, `at` is the same
  /// across the subgroup, and each lane's unit lies `run_stride` after its neighbour's.
  struct Place {
    int binding;
    DType dtype;
    int width;  ///< Elements in the unit.
    std::string at;
    int run_stride = 0;
    int ahead =
        0;  ///< Units to add to `at` after it has become an address, for free. Only where there are runs.
  };

  /// The elements in a pack: the aligned neighbours that one access can move.
  [[nodiscard]] int pack_width(DType dtype) const;
  [[nodiscard]] int longest_run_stride(DType dtype, int width) const;

  /// A GLSL expression with `width` components of the type's `bits_type`.
  std::string load(const Place& place);
  /// A GLSL statement.
  std::string store(const Place& place, const std::string& bits);
  /// Likewise, for one uint32 that many invocations may raise at once.
  std::string store_maximum(const Place& place, const std::string& bits);

 private:
  // An array that a buffer can be seen as.
  struct View {
    const char* name;
    const char* type;
    int bytes;
    friend bool operator==(const View&, const View&) = default;
  };
  static constexpr View kWords = {"Words", "uint", 4};
  static constexpr View kVectors = {"Vectors", "uvec4", 16};
  static constexpr View kPairs = {"Pairs", "uint64_t", 8};
  static constexpr View kHalfVectors = {"HalfVectors", "uvec2", 8};
  static constexpr View kLongVectors = {"LongVectors", "u64vec2", 16};

  struct Access {
    std::string name;
    int descriptor;  // -1 for one that is reached by address
    const char* qualifier;
    Reach reach;

    [[nodiscard]] bool by_words() const { return reach == Reach::Words || reach == Reach::WordsByAddress; }
  };

  struct PartOfWord {
    std::string word;  // its number
    std::string shift;
    const char* mask;
  };

  static PartOfWord part_of_word(const Place& place);
  View view_of(const Place& place);
  std::string array(int binding, View view);
  std::string pointer_type(View view);
  std::string run_pointer(const Place& place, View view);
  std::string load_own_of_run(const Place& place, View view);
  static std::string own_unit(const Place& place);
  std::string load_unit(const Place& place, View view);
  std::string store_unit(const Place& place, View view, const std::string& words);
  std::string word(int binding, const std::string& at);
  std::string load_by_words(int binding, View view, const std::string& at);
  std::string store_by_words(int binding, View view, const std::string& at, const std::string& words);

  const Schedule* schedule_;
  const DeviceLimits* limits_;
  Writer* out_;
  std::vector<Access> accesses_;
};

}  // namespace vkfuse::detail

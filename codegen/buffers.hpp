#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "codegen/parameters.hpp"
#include "codegen/writer.hpp"

namespace vkfuse::detail {

/// The one place that knows how a buffer is reached: by descriptor or by address, and in words of which size.
/// Its functions return GLSL expressions and statements on zero-extended bits. A vector is four elements that
/// start at a multiple of four, and is addressed by its own number.
class Buffers {
 public:
  /// Adds the descriptors to `shader`.
  Buffers(const Kernel& kernel, const DeviceLimits& limits, Writer& out, Parameters& parameters,
          Shader& shader);

  /// Whether `load_run` is to be used. It needs the invocations of a subgroup to know their numbers.
  static bool loads_runs(const DeviceLimits& limits);

  std::string load_element(int binding, DType dtype, const std::string& element);
  std::string load_vector(int binding, DType dtype, const std::string& vector);
  /// Vector `first + gl_SubgroupInvocationID`, where `first` is the same across the subgroup.
  std::string load_run(int binding, DType dtype, const std::string& first);

  std::string store_element(int binding, DType dtype, const std::string& element, const std::string& bits);
  std::string store_vector(int binding, DType dtype, const std::string& vector, const std::string& bits);

 private:
  // An array that a buffer can be seen as.
  struct View {
    const char* name;
    const char* type;
    int bytes;
  };
  static constexpr View kWords = {"Words", "uint", 4};

  struct Access {
    std::string name;
    int descriptor;  // -1 for one that is reached by address
    const char* qualifier;
  };

  [[nodiscard]] View vector_view(DType dtype) const;
  std::string array(int binding, View view);
  std::string pointer_type(View view);
  std::string unpack(View view, const std::string& word);

  const DeviceLimits* limits_;
  Writer* out_;
  std::vector<Access> accesses_;
};

}  // namespace vkfuse::detail

#pragma once

#include <cstdint>

#include "runtime/record.hpp"
#include "vkfuse/random.hpp"

namespace vkfuse::detail {

/// One use of a generator: independent random words for each element of a shape.
class Draw {
 public:
  /// Advances `generator`, or the default one for null, so check all other arguments first. Throws before
  /// that, naming `name`, if the device cannot hold a result of this shape and type.
  Draw(const char* name, Runtime& runtime, const Shape& shape, DType dtype, random::Generator* generator);

  /// A uint32 for each element, and others on each call, for up to `kMostWords` calls.
  Tensor next_word();

 private:
  static constexpr std::uint64_t kMostWords = 4;

  const char* name_;
  WideIntermediates wide_;
  Tensor positions_;
  std::uint64_t first_key_ = 0;
  std::uint64_t words_ = 0;
};

}  // namespace vkfuse::detail

#pragma once

#include <string>
#include <string_view>

namespace vkfuse::detail {

/// The definitions of the `vf_` functions that `code` uses, and of those they use, each before its first use.
/// Function `vf_NAME` is the file `codegen/glsl/NAME.glsl`.
std::string link_math_library(std::string_view code);

}  // namespace vkfuse::detail

#pragma once

#include <string>
#include <string_view>

namespace vkfuse::detail {

/// The definitions of the `vf_` functions that `code` uses, and of those they use, each before its first use.
/// Function `vf_NAME` is the file `codegen/glsl/NAME.glsl`. A file with `N` in place of 32 or 64 serves both
/// widths: `hypot_fN.glsl` defines `vf_hypot_f32` and `vf_hypot_f64`.
std::string link_math_library(std::string_view code);

}  // namespace vkfuse::detail

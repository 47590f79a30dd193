#pragma once

#include <vkfuse/vkfuse.hpp>

namespace example {

/// Sharpens a photograph, corrects its exposure, adds contrast and darkens its corners.
/// Takes and returns uint8 sRGB of shape [height, width, 3].
vkfuse::Tensor grade(const vkfuse::Tensor& photo);

}  // namespace example

#pragma once

// The primitives that only move elements. They throw `Internal` where the data breaks the op table's rules,
// which a device would not notice.

#include "backends/reference/array.hpp"

namespace vkfuse::detail::reference {

void where(const Step& step);
void slice(const Step& step);
void window(const Step& step);
void pad(const Step& step);
void concat(const Step& step);
void gather(const Step& step);
void assign(const Step& step);
void scatter(const Step& step);
void sort(const Step& step);

}  // namespace vkfuse::detail::reference

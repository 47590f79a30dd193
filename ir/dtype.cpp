#include "ir/dtype.hpp"

#include <algorithm>
#include <ostream>

namespace vkfuse {

static_assert(std::ranges::all_of(detail::kDTypes,
                                  [](const auto& row) { return &detail::info(row.dtype) == &row; }),
              "the type table must follow the order of DType");

std::string_view to_string(DType dtype) { return detail::info(dtype).name; }

std::ostream& operator<<(std::ostream& out, DType dtype) { return out << to_string(dtype); }

std::size_t itemsize(DType dtype) { return static_cast<std::size_t>(detail::info(dtype).bytes); }

}  // namespace vkfuse

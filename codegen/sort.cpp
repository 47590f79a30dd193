#include "codegen/vector_body.hpp"
#include "ir/diagnostics.hpp"

namespace vkfuse::detail {

void emit_sort(Emitter& /*emitter*/) { fail(ErrorCode::Unsupported, "there is no sort kernel yet"); }

}  // namespace vkfuse::detail

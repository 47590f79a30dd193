#include "codegen/vector_body.hpp"
#include "ir/diagnostics.hpp"

namespace vkfuse::detail {

void emit_scan(Emitter& /*emitter*/) { fail(ErrorCode::Unsupported, "there is no scan kernel yet"); }

}  // namespace vkfuse::detail

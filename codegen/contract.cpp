#include "codegen/vector_body.hpp"
#include "ir/diagnostics.hpp"

namespace vkfuse::detail {

void emit_contract(Emitter& /*emitter*/) { fail(ErrorCode::Unsupported, "there is no contract kernel yet"); }

}  // namespace vkfuse::detail

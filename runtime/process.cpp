#include "runtime/process.hpp"

#include "ir/diagnostics.hpp"

namespace vkfuse::detail {

void fail_forked() {
  fail(ErrorCode::Unsupported,
       "vkfuse cannot be used after fork: the parent had listed or opened a device, and a driver does not "
       "survive a fork; fork before the first use, or start the child with exec or posix_spawn");
}

}  // namespace vkfuse::detail

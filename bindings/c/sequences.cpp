// Sequences and warm-up.

#include <algorithm>

#include "absl/cleanup/cleanup.h"
#include "bindings/c/call.hpp"
#include "vkfuse/sequence.hpp"

using namespace vkfuse;
using namespace vkfuse::c_api;

template <>
struct c_api::TableOf<vkfuse_sequence> : Table<Sequence, Kind::Sequence> {};

namespace {

Parameter to_parameter(vkfuse_operand example) {
  switch (example.id) {
    case first_id(Kind::Bool): return Parameter::scalar(bool_);
    case first_id(Kind::Signed):
    case first_id(Kind::Unsigned): return Parameter::scalar(int32);
    case first_id(Kind::Real): return Parameter::scalar(float32);
    default: return get(example);
  }
}

Sequence::Function to_function(vkfuse_sequence_function function, void* user, size_t result_count) {
  if (function == nullptr) refuse("the function is NULL");
  if (result_count > INT32_MAX) refuse("no function has ", result_count, " results");
  return [=](std::span<const Tensor> tensors) {
    std::vector<vkfuse_tensor> arguments(tensors.size());
    std::vector<vkfuse_tensor> results(result_count);
    const absl::Cleanup free_both = [&] {
      std::ranges::for_each(arguments, release<vkfuse_tensor>);
      std::ranges::for_each(results, release<vkfuse_tensor>);
    };
    give_all({tensors.begin(), tensors.end()}, arguments);
    // Not the caller's context, whose stream would take the operations away from the recording.
    vkfuse_context context{.size = sizeof context};
    const vkfuse_status status = function(&context, user, arguments.data(), results.data());
    if (status != VKFUSE_OK) {
      context.error[sizeof context.error - 1] = '\0';
      const char* reason = context.error[0] != '\0' ? context.error : vkfuse_status_name(status);
      throw Refusal(status, absl::StrCat("the function failed: ", reason));
    }
    return get(results.data(), results.size());
  };
}

}  // namespace

vkfuse_status vkfuse_sequence_record(vkfuse_context* c, vkfuse_device device,
                                     vkfuse_sequence_function function, void* user,
                                     const vkfuse_operand* examples, size_t count, size_t result_count,
                                     vkfuse_sequence* out) {
  return result(c, out, [&] {
    return Sequence::record(to_function(function, user, result_count),
                            convert_all(examples, count, to_parameter), {.device = get(device)});
  });
}

vkfuse_status vkfuse_sequence_replay(vkfuse_context* c, vkfuse_sequence sequence,
                                     const vkfuse_operand* arguments, size_t count, vkfuse_tensor* results,
                                     size_t result_count) {
  return guard(c, [&] {
    // Checked first, since a replay may write buffers.
    const Sequence recorded = get(sequence);
    const std::span places = span_of(results, result_count);
    check_room(recorded.result_count(), result_count);
    give_all(recorded.replay(Operands(arguments, count)), places);
  });
}

vkfuse_status vkfuse_sequence_result_count(vkfuse_context* c, vkfuse_sequence sequence, size_t* out) {
  return result(c, out, [&] { return get(sequence).result_count(); });
}

vkfuse_status vkfuse_sequence_device(vkfuse_context* c, vkfuse_sequence sequence, vkfuse_device* out) {
  return result(c, out, [&] { return get(sequence).device(); });
}

vkfuse_status vkfuse_warm_up(vkfuse_context* c, const vkfuse_tensor* tensors, size_t count) {
  return guard(c, [&] { warm_up(get(tensors, count)); });
}

vkfuse_status vkfuse_warm_up_function(vkfuse_context* c, vkfuse_device device,
                                      vkfuse_sequence_function function, void* user,
                                      const vkfuse_operand* examples, size_t count, size_t result_count) {
  return guard(c, [&] {
    warm_up(to_function(function, user, result_count), convert_all(examples, count, to_parameter),
            {.device = get(device)});
  });
}

vkfuse_status vkfuse_sequence_free(vkfuse_sequence sequence) { return release(sequence); }

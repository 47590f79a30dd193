#include "vkfuse/sequence.hpp"

#include <algorithm>

#include "absl/container/inlined_vector.h"
#include "ops/scalar.hpp"
#include "runtime/abandon.hpp"
#include "runtime/observer.hpp"
#include "runtime/recording.hpp"

namespace vkfuse {
namespace detail {
namespace {

Device device_for(const char* name, std::span<const Parameter> parameters, const SequenceOptions& options) {
  std::optional<Device> chosen = options.device;
  for (const Parameter& parameter : parameters) {
    if (!chosen) chosen = parameter.device;
    if (parameter.device && parameter.device != chosen) {
      fail(ErrorCode::InvalidArgument, name, ": the example for parameter ", &parameter - parameters.data(),
           " is on another device; move it with to_device");
    }
  }
  return chosen ? *chosen : default_device();
}

std::shared_ptr<const Recording> record_function(const char* name, Tape::Purpose purpose,
                                                 const Sequence::Function& function,
                                                 std::span<const Parameter> parameters,
                                                 const SequenceOptions& options) {
  if (!function) fail(ErrorCode::InvalidArgument, name, ": the function is empty");
  const Device device = device_for(name, parameters, options);
  check_not_forked();
  return make_abandonable<Recording>(name, Access::runtime(device), purpose, function, parameters);
}

const Recording& checked(const char* name, const std::shared_ptr<const Recording>& recording) {
  if (recording == nullptr) {
    fail(ErrorCode::InvalidArgument, name,
         ": the sequence is empty: it was default-constructed or moved from");
  }
  return *recording;
}

void check_argument(const Recording& recording, std::size_t position, const Tensor* tensor) {
  const Parameter& parameter = recording.parameters()[position];
  if (!parameter.shape) {
    if (tensor == nullptr) return;
    fail(ErrorCode::InvalidArgument, "replay: argument ", position,
         " is a tensor, but the sequence was recorded for a number; record it with an example tensor");
  }
  if (tensor == nullptr) {
    fail(ErrorCode::InvalidArgument, "replay: argument ", position,
         " is a number, but the sequence was recorded for ", parameter.dtype, *parameter.shape);
  }
  const Value& value = Access::value("replay", *tensor);
  check_unobserved("replay", value);
  if (value.runtime != &recording.runtime()) {
    fail(ErrorCode::InvalidArgument, "replay: argument ", position,
         " is on another device than the sequence; move it with to_device");
  }
  if (value.dtype != parameter.dtype || value.shape != *parameter.shape) {
    fail(value.dtype != parameter.dtype ? ErrorCode::InvalidType : ErrorCode::InvalidArgument,
         "replay: argument ", position, " is ", value.dtype, value.shape,
         ", but the sequence was recorded for ", parameter.dtype, *parameter.shape,
         "; record one sequence for each shape and type");
  }
}

}  // namespace
}  // namespace detail

using namespace detail;

Sequence Sequence::record(const Function& function, const std::vector<Parameter>& parameters,
                          const SequenceOptions& options) {
  return Sequence(
      record_function("Sequence::record", detail::Tape::Purpose::Sequence, function, parameters, options));
}

std::vector<Tensor> Sequence::replay(std::span<const TensorOrScalar> arguments) const {
  const detail::Recording& recording = checked("replay", recording_);
  const std::span<const Parameter> parameters = recording.parameters();
  if (arguments.size() != parameters.size()) {
    detail::fail(ErrorCode::InvalidArgument, "replay: the number of arguments is ", arguments.size(),
                 ", but the sequence was recorded for ", parameters.size());
  }
  absl::InlinedVector<const Tensor*, 8> tensors;
  absl::InlinedVector<detail::ScalarBits, 8> numbers;
  for (std::size_t k = 0; k < arguments.size(); ++k) {
    tensors.push_back(detail::ScalarAccess::tensor(arguments[k]));
    check_argument(recording, k, tensors.back());
    if (parameters[k].shape) continue;
    numbers.push_back(
        detail::encode_element("replay", detail::ScalarAccess::scalar(arguments[k]), parameters[k].dtype));
  }
  return recording.replay(tensors, numbers);
}

Device Sequence::device() const {
  return Access::device(checked("device", recording_).runtime().shared_from_this());
}

std::size_t Sequence::result_count() const { return checked("result_count", recording_).result_count(); }

void warm_up(std::span<const Tensor> tensors) {
  for (const Tensor& tensor : tensors) {
    const detail::Value& value = Access::value("warm_up", tensor);
    if (value.pending.load(std::memory_order_acquire)) value.home->compile();
  }
}

void warm_up(const Sequence::Function& function, const std::vector<Parameter>& parameters,
             const SequenceOptions& options) {
  record_function("warm_up", detail::Tape::Purpose::WarmUp, function, parameters, options);
}

}  // namespace vkfuse

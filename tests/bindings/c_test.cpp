#include <array>
#include <thread>

#include "tests/support/checks.hpp"
#include "tests/support/temporary_folder.hpp"
#include "vkfuse/vkfuse.h"

namespace vkfuse::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using Floats = std::vector<float>;

/// A device through the C API, which frees the tensors that pass through it.
struct Session {
  explicit Session(const char* name = "reference") {
    const vkfuse_device_options options{.size = sizeof(options), .name = name};
    ok(vkfuse_device_open(c, &options, &device));
  }
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() {
    for (const vkfuse_tensor& tensor : made) vkfuse_tensor_free(tensor);
    vkfuse_device_free(device);
  }

  void ok(vkfuse_status status) const {
    INFO(context.error);
    REQUIRE(status == VKFUSE_OK);
  }
  template <class Function, class... Arguments>
  vkfuse_tensor call(Function function, Arguments... arguments) {
    vkfuse_tensor result{};
    ok(function(c, arguments..., &result));
    return made.emplace_back(result);
  }
  vkfuse_tensor from(const Tensor& x) {
    std::vector<std::byte> bytes(x.size() * itemsize(x.dtype()));
    x.copy_to(bytes);
    return call(vkfuse_asarray, bytes.data(), bytes.size(), static_cast<int>(x.dtype()) + 1,
                x.shape().begin(), x.shape().size(), device);
  }
  Tensor read(vkfuse_tensor x) {
    vkfuse_tensor_description info{.size = sizeof(info)};
    ok(vkfuse_tensor_info(c, x, &info));
    const auto dtype = static_cast<DType>(info.dtype - 1);
    std::vector<std::byte> bytes(info.elements * itemsize(dtype));
    ok(vkfuse_tensor_copy_to(c, x, bytes.data(), bytes.size()));
    return asarray(bytes, dtype, Shape(std::span<const std::int64_t>(info.shape, info.ndim)),
                   reference_device());
  }

  vkfuse_context context{.size = sizeof(context)};
  vkfuse_context* c = &context;
  vkfuse_device device{};
  std::vector<vkfuse_tensor> made;
};

#define SAME(expected, function, ...) \
  CHECK_THAT(s.read(s.call(vkfuse_##function, __VA_ARGS__)), Matches(expected))

TEST_CASE("the C functions give what the C++ ones do", "[host]") {
  Session s;
  const Device device = reference_device();
  const Tensor x = random_tensor({2, 3, 4, 5}, float32, device);
  const Tensor w = random_tensor({3, 1, 2, 2}, float32, device);
  const Tensor i = asarray({2, 0}, device);
  const vkfuse_tensor cx = s.from(x);
  const vkfuse_tensor cw = s.from(w);
  const vkfuse_tensor ci = s.from(i);
  const vkfuse_tensor none = vkfuse_none();
  const std::array<std::int64_t, 4> axes = {3, 1, 0, 2};
  const std::array<std::int64_t, 3> slices = {VKFUSE_NONE, VKFUSE_NONE, -1};
  const std::array both = {cx, cx};

  SAME(tanh(x), tanh, cx);
  SAME(2 - x, subtract, vkfuse_int(2), cx);
  SAME(x < 0.5, less, cx, vkfuse_float(0.5));
  SAME(where(x > 0, x, 1), where, s.from(x > 0), cx, vkfuse_uint(1));
  SAME(clip(x, std::nullopt, 1), clip, cx, none, vkfuse_int(1));
  SAME(astype(x, int8), astype, cx, VKFUSE_INT8);
  SAME(sum(x, {3, 1}, {.keepdims = true}), sum, cx, axes.data(), 2, 0, true);
  SAME(var(x, Axes::all(), {.correction = 1}), var, cx, nullptr, VKFUSE_ALL_AXES, 1.0, false);
  SAME(argmax(x, {3}), argmax, cx, axes.data(), 1, false);
  SAME(cumulative_sum(x, 2, {.include_initial = true}), cumulative_sum, cx, 2, 0, true);
  SAME(matmul(x, matrix_transpose(x)), matmul, cx, s.call(vkfuse_matrix_transpose, cx));
  SAME(permute_dims(x, {3, 1, 0, 2}), permute_dims, cx, axes.data(), 4);
  SAME(roll(x, {3, 1}, {3, 1}), roll, cx, axes.data(), axes.data(), 2);
  SAME(flip(x, {0}), slice, cx, slices.data(), 1);
  SAME(pad(x, {{3, 1}}, {7}), pad, cx, axes.data(), 1, vkfuse_int(7));
  SAME(concat({x, x}, 2), concat, both.data(), 2, 2);
  SAME(take(x, i, 1), take, cx, ci, 1);
  SAME(scatter_add(ramp({3}, device), i, 1, 0), scatter_add, s.from(ramp({3}, device)), ci, vkfuse_int(1), 0);
  SAME(argsort(x, 2, {.descending = true}), argsort, cx, 2, true);
  SAME(unique_values(i), unique_values, ci);
  SAME(eye(2, 3, {.k = 1, .device = device}), eye, 2, 3, 1, 0, s.device);
  SAME(arange(1, 9, 3, {.device = device}), arange, vkfuse_int(1), vkfuse_int(9), vkfuse_int(3), 0, s.device);
  SAME(nn::layer_norm(x, {.eps = 0.1}), nn_layer_norm, cx, axes.data(), 1, none, none, 0.1);

  const std::array<vkfuse_subscript, 2> key = {
      {{.size = sizeof(vkfuse_subscript), .kind = VKFUSE_ELLIPSIS},
       {.size = sizeof(vkfuse_subscript), .kind = VKFUSE_TENSOR, .tensor = ci}}};
  SAME(take(x, i, 3), getitem, cx, key.data(), 2);
  const vkfuse_conv_options conv{.size = sizeof(conv), .stride = {2, 1}, .padding = {0, 1}, .groups = 3};
  SAME(nn::conv2d(x, w, {.stride = {2, 1}, .padding = {0, 1}, .groups = 3}), nn_conv2d, cx, cw, &conv);
  SAME(nn::conv_transpose2d(x, w), nn_conv_transpose2d, cx, cw, nullptr);
  SAME(nn::max_pool2d(x, {2, 3}), nn_max_pool2d, cx, 2, 3, nullptr);
  SAME(nn::resize(x, {7, 2}, {nn::ResizeMode::Bilinear, true}), nn_resize, cx, 7, 2, VKFUSE_RESIZE_BILINEAR,
       true);
  const vkfuse_attention_options causal{.size = sizeof(causal), .causal = true};
  SAME(nn::attention(x, x, x, {.causal = true}), nn_attention, cx, cx, cx, &causal);

  const TemporaryFolder folder;
  const std::string file = folder.path() / "weights";
  const char* const name = "x";
  vkfuse_safetensors opened{};
  s.ok(vkfuse_save_safetensors(s.c, file.c_str(), &name, &cx, 1, nullptr, 0));
  s.ok(vkfuse_map_safetensors(s.c, file.c_str(), &opened));
  SAME(x, load_safetensors, opened, opened.names[0], s.device);
  s.ok(vkfuse_safetensors_free(opened));
}

TEST_CASE("null, foreign, freed and wrongly sized arguments get a status", "[host]") {
  Session s;
  const vkfuse_tensor x = s.from(ramp({3}, reference_device()));
  const vkfuse_tensor freed = s.call(vkfuse_exp, x);
  s.ok(vkfuse_tensor_free(freed));
  s.call(vkfuse_log, x);  // might take the freed one's place
  vkfuse_tensor out{};
  for (const vkfuse_tensor bad :
       {vkfuse_none(), freed, vkfuse_tensor{s.device.id, 0}, vkfuse_tensor{0xDEADBEEF, 0}, vkfuse_float(1)}) {
    CHECK(vkfuse_exp(s.c, bad, &out) == VKFUSE_INVALID_HANDLE);
    CHECK_THAT(s.context.error, ContainsSubstring("exp"));
  }
  CHECK(out.id == 0);
  CHECK(vkfuse_tensor_free(freed) == VKFUSE_INVALID_HANDLE);
  CHECK(vkfuse_tensor_free(vkfuse_none()) == VKFUSE_OK);
  CHECK(vkfuse_device_synchronize(nullptr, {x.id}) == VKFUSE_INVALID_HANDLE);
  CHECK(vkfuse_exp(s.c, x, nullptr) == VKFUSE_INVALID_ARGUMENT);
  CHECK(vkfuse_reshape(s.c, x, nullptr, 1, &out) == VKFUSE_INVALID_ARGUMENT);
  CHECK(vkfuse_astype(s.c, x, 99, &out) == VKFUSE_INVALID_ARGUMENT);
  CHECK(vkfuse_bitwise_invert(s.c, x, &out) == VKFUSE_INVALID_TYPE);
  std::array<std::int64_t, 9> numbers{};
  CHECK(vkfuse_reshape(s.c, x, numbers.data(), 9, &out) == VKFUSE_INVALID_ARGUMENT);
  CHECK(vkfuse_tensor_copy_to(s.c, x, numbers.data(), 11) == VKFUSE_INVALID_ARGUMENT);
  CHECK(vkfuse_tensor_copy_to(s.c, x, nullptr, 12) == VKFUSE_INVALID_ARGUMENT);
  CHECK(vkfuse_unstack(s.c, x, 0, &out, 1) == VKFUSE_INVALID_ARGUMENT);
  vkfuse_stats stats{.size = 3};
  CHECK(vkfuse_device_stats(s.c, s.device, &stats) == VKFUSE_INVALID_ARGUMENT);
  vkfuse_context unsized{};
  CHECK(vkfuse_exp(&unsized, x, &out) == VKFUSE_INVALID_ARGUMENT);
}

TEST_CASE("an error's text stays with its context, whichever thread made the call", "[host]") {
  Session s;
  vkfuse_tensor out{};
  vkfuse_context other{.size = sizeof(other)};
  std::thread([&] { vkfuse_load(s.c, "/no/such/file.npy", s.device, &out); }).join();
  CHECK(vkfuse_load(&other, std::string(5000, 'x').c_str(), s.device, &out) == VKFUSE_IO);
  CHECK_THAT(s.context.error, ContainsSubstring("/no/such/file.npy"));
  CHECK(std::string(other.error).ends_with("..."));
}

TEST_CASE("C records a sequence of custom code that writes a buffer") {
  Session s(nullptr);
  struct Parts {
    vkfuse_custom_kernel kernel;
    vkfuse_custom_function function;
    vkfuse_buffer buffer;
  } parts{};
  const char* const parameter = "x";
  s.ok(vkfuse_custom_function_create(s.c, &parameter, 1, "x * x", nullptr, &parts.function));
  s.ok(vkfuse_custom_kernel_from_glsl(s.c, R"(#version 450
    layout(push_constant) uniform P { float shift; };
    layout(binding = 0) buffer Y { float y[]; };
    void main() { y[gl_GlobalInvocationID.x] += shift; })",
                                      nullptr, &parts.kernel));
  s.ok(vkfuse_buffer_allocate(s.c, s.device, 12, false, &parts.buffer));

  const vkfuse_sequence_function body = [](vkfuse_context* c, void* user, const vkfuse_tensor* arguments,
                                           vkfuse_tensor* results) {
    const Parts& p = *static_cast<Parts*>(user);
    vkfuse_status status = vkfuse_custom_function_apply(c, p.function, arguments, 1, results);
    const vkfuse_kernel_output output{.size = sizeof(output), .starting_as = results[0]};
    const vkfuse_launch launch{.size = sizeof(launch),
                               .outputs = &output,
                               .output_count = 1,
                               .push_constants = arguments + 1,
                               .push_constant_count = 1};
    vkfuse_tensor shifted{};
    if (status == VKFUSE_OK) status = vkfuse_custom_kernel_launch(c, p.kernel, &launch, &shifted);
    return status == VKFUSE_OK ? vkfuse_eval_into(c, shifted, true, p.buffer, 0, nullptr) : status;
  };
  const std::array arguments = {s.from(ramp({3}, reference_device())), vkfuse_float(10)};
  vkfuse_sequence sequence{};
  s.ok(vkfuse_sequence_record(s.c, s.device, body, &parts, arguments.data(), 2, 1, &sequence));
  s.ok(vkfuse_sequence_replay(s.c, sequence, arguments.data(), 2, &s.made.emplace_back(), 1));
  CHECK_THAT(s.read(s.made.back()), Matches(float32, {3}, {0, 1, 4}));

  Floats values(3);
  vkfuse_event event{};
  s.ok(vkfuse_buffer_read_async(s.c, parts.buffer, 0, values.data(), 12, &event));
  s.ok(vkfuse_event_wait(s.c, event));
  CHECK(values == Floats{10, 11, 14});
  for (const vkfuse_status status :
       {vkfuse_event_free(event), vkfuse_sequence_free(sequence), vkfuse_buffer_free(parts.buffer),
        vkfuse_custom_kernel_free(parts.kernel), vkfuse_custom_function_free(parts.function)})
    s.ok(status);
}

}  // namespace
}  // namespace vkfuse::test

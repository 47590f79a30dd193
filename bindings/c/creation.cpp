// New tensors, and random ones.

#include "vkfuse/creation.hpp"
#include "bindings/c/call.hpp"
#include "vkfuse/random.hpp"

using namespace vkfuse;
using namespace vkfuse::c_api;

vkfuse_status vkfuse_asarray(vkfuse_context* c, const void* data, size_t bytes, vkfuse_dtype dtype,
                             const int64_t* shape, size_t ndim, vkfuse_device device, vkfuse_tensor* out) {
  return result(c, out, [&] {
    return asarray(bytes_of(data, bytes), to_dtype(dtype), to_shape(shape, ndim), get(device));
  });
}

vkfuse_status vkfuse_to_device(vkfuse_context* c, vkfuse_tensor x, vkfuse_device device, vkfuse_tensor* out) {
  return result(c, out, [&] { return to_device(get(x), get(device)); });
}

vkfuse_status vkfuse_full(vkfuse_context* c, const int64_t* shape, size_t ndim, vkfuse_scalar fill_value,
                          vkfuse_dtype dtype, vkfuse_device device, vkfuse_tensor* out) {
  return result(c, out, [&] {
    return full(to_shape(shape, ndim), to_scalar(fill_value),
                {.dtype = optional_dtype(dtype), .device = get(device)});
  });
}

vkfuse_status vkfuse_zeros(vkfuse_context* c, const int64_t* shape, size_t ndim, vkfuse_dtype dtype,
                           vkfuse_device device, vkfuse_tensor* out) {
  return result(c, out, [&] {
    return zeros(to_shape(shape, ndim), {.dtype = optional_dtype(dtype), .device = get(device)});
  });
}

vkfuse_status vkfuse_ones(vkfuse_context* c, const int64_t* shape, size_t ndim, vkfuse_dtype dtype,
                          vkfuse_device device, vkfuse_tensor* out) {
  return result(c, out, [&] {
    return ones(to_shape(shape, ndim), {.dtype = optional_dtype(dtype), .device = get(device)});
  });
}

vkfuse_status vkfuse_empty(vkfuse_context* c, const int64_t* shape, size_t ndim, vkfuse_dtype dtype,
                           vkfuse_device device, vkfuse_tensor* out) {
  return result(c, out, [&] {
    return empty(to_shape(shape, ndim), {.dtype = optional_dtype(dtype), .device = get(device)});
  });
}

vkfuse_status vkfuse_full_like(vkfuse_context* c, vkfuse_tensor x, vkfuse_scalar fill_value,
                               vkfuse_dtype dtype, vkfuse_tensor* out) {
  return result(c, out,
                [&] { return full_like(get(x), to_scalar(fill_value), {.dtype = optional_dtype(dtype)}); });
}

vkfuse_status vkfuse_zeros_like(vkfuse_context* c, vkfuse_tensor x, vkfuse_dtype dtype, vkfuse_tensor* out) {
  return result(c, out, [&] { return zeros_like(get(x), {.dtype = optional_dtype(dtype)}); });
}

vkfuse_status vkfuse_ones_like(vkfuse_context* c, vkfuse_tensor x, vkfuse_dtype dtype, vkfuse_tensor* out) {
  return result(c, out, [&] { return ones_like(get(x), {.dtype = optional_dtype(dtype)}); });
}

vkfuse_status vkfuse_empty_like(vkfuse_context* c, vkfuse_tensor x, vkfuse_dtype dtype, vkfuse_tensor* out) {
  return result(c, out, [&] { return empty_like(get(x), {.dtype = optional_dtype(dtype)}); });
}

vkfuse_status vkfuse_arange(vkfuse_context* c, vkfuse_scalar start, vkfuse_scalar stop, vkfuse_scalar step,
                            vkfuse_dtype dtype, vkfuse_device device, vkfuse_tensor* out) {
  return result(c, out, [&] {
    return arange(to_scalar(start), to_scalar(stop), to_scalar(step),
                  {.dtype = optional_dtype(dtype), .device = get(device)});
  });
}

vkfuse_status vkfuse_linspace(vkfuse_context* c, double start, double stop, int64_t num, bool endpoint,
                              vkfuse_dtype dtype, vkfuse_device device, vkfuse_tensor* out) {
  return result(c, out, [&] {
    return linspace(start, stop, num,
                    {.dtype = optional_dtype(dtype), .device = get(device), .endpoint = endpoint});
  });
}

vkfuse_status vkfuse_eye(vkfuse_context* c, int64_t n_rows, int64_t n_cols, int64_t k, vkfuse_dtype dtype,
                         vkfuse_device device, vkfuse_tensor* out) {
  return result(c, out, [&] {
    return eye(n_rows, n_cols, {.k = k, .dtype = optional_dtype(dtype), .device = get(device)});
  });
}

vkfuse_status vkfuse_tril(vkfuse_context* c, vkfuse_tensor x, int64_t k, vkfuse_tensor* out) {
  return result(c, out, [&] { return tril(get(x), {.k = k}); });
}

vkfuse_status vkfuse_triu(vkfuse_context* c, vkfuse_tensor x, int64_t k, vkfuse_tensor* out) {
  return result(c, out, [&] { return triu(get(x), {.k = k}); });
}

vkfuse_status vkfuse_meshgrid(vkfuse_context* c, const vkfuse_tensor* arrays, size_t count, bool ij_indexing,
                              vkfuse_tensor* outs) {
  return guard(c, [&] {
    give_all(meshgrid(get(arrays, count), {.indexing = ij_indexing ? GridIndexing::IJ : GridIndexing::XY}),
             span_of(outs, count));
  });
}

vkfuse_status vkfuse_random_generator_create(vkfuse_context* c, uint64_t seed, vkfuse_generator* out) {
  return result(c, out, [&] { return std::make_shared<random::Generator>(seed); });
}

vkfuse_status vkfuse_random_default_generator(vkfuse_context* c, vkfuse_generator* out) {
  return result(c, out, [&] { return GeneratorRef(GeneratorRef(), &random::default_generator()); });
}

vkfuse_status vkfuse_random_seed(vkfuse_context* c, uint64_t seed) {
  return guard(c, [&] { random::seed(seed); });
}

vkfuse_status vkfuse_random_generator_state(vkfuse_context* c, vkfuse_generator generator, uint64_t* seed,
                                            uint64_t* draws) {
  return guard(c, [&] {
    const random::Generator::State state = get(generator)->state();
    at(seed);
    at(draws) = state.draws;
    *seed = state.seed;
  });
}

vkfuse_status vkfuse_random_generator_set_state(vkfuse_context* c, vkfuse_generator generator, uint64_t seed,
                                                uint64_t draws) {
  return guard(c, [&] { get(generator)->set_state({.seed = seed, .draws = draws}); });
}

vkfuse_status vkfuse_random_uniform(vkfuse_context* c, vkfuse_generator generator, double low, double high,
                                    const int64_t* shape, size_t ndim, vkfuse_dtype dtype,
                                    vkfuse_device device, vkfuse_tensor* out) {
  return result(c, out, [&] {
    return random::uniform(to_shape(shape, ndim), {.low = low,
                                                   .high = high,
                                                   .dtype = optional_dtype(dtype),
                                                   .device = get(device),
                                                   .generator = get(generator).get()});
  });
}

vkfuse_status vkfuse_random_normal(vkfuse_context* c, vkfuse_generator generator, double loc, double scale,
                                   const int64_t* shape, size_t ndim, vkfuse_dtype dtype,
                                   vkfuse_device device, vkfuse_tensor* out) {
  return result(c, out, [&] {
    return random::normal(to_shape(shape, ndim), {.loc = loc,
                                                  .scale = scale,
                                                  .dtype = optional_dtype(dtype),
                                                  .device = get(device),
                                                  .generator = get(generator).get()});
  });
}

vkfuse_status vkfuse_random_integers(vkfuse_context* c, vkfuse_generator generator, vkfuse_scalar low,
                                     vkfuse_scalar high, bool endpoint, const int64_t* shape, size_t ndim,
                                     vkfuse_dtype dtype, vkfuse_device device, vkfuse_tensor* out) {
  return result(c, out, [&] {
    return random::integers(to_scalar(low), to_scalar(high), to_shape(shape, ndim),
                            {.dtype = optional_dtype(dtype),
                             .device = get(device),
                             .generator = get(generator).get(),
                             .endpoint = endpoint});
  });
}

vkfuse_status vkfuse_random_bernoulli(vkfuse_context* c, vkfuse_generator generator, vkfuse_operand p,
                                      const int64_t* shape, size_t ndim, vkfuse_device device,
                                      vkfuse_tensor* out) {
  return result(c, out, [&] {
    return random::bernoulli(Operand(p), to_shape(shape, ndim),
                             {.device = get(device), .generator = get(generator).get()});
  });
}

vkfuse_status vkfuse_generator_free(vkfuse_generator generator) { return release(generator); }

// vkfuse as a framework's storage engine, from C: y = 2 * x + y in a buffer that the program manages.
//
//     cc main.c $(pkg-config --cflags --libs vkfuse)

#include <stdio.h>
#include <vkfuse/vkfuse.h>

enum { Length = 4 };

// Returns early on failure. A longer-lived program would free its handles then too.
#define TRY(call)                           \
  do {                                      \
    const vkfuse_status status = (call);    \
    if (status != VKFUSE_OK) return status; \
  } while (0)

static vkfuse_status axpy(vkfuse_context* c, double a, vkfuse_tensor x, vkfuse_buffer storage) {
  const int64_t shape[] = {Length};
  vkfuse_tensor y;
  vkfuse_tensor scaled;
  vkfuse_tensor sum;
  TRY(vkfuse_buffer_view(c, storage, 0, VKFUSE_FLOAT32, shape, 1, NULL, &y));
  TRY(vkfuse_multiply(c, x, vkfuse_float(a), &scaled));
  TRY(vkfuse_add(c, scaled, y, &sum));
  vkfuse_tensor_free(scaled);  // what has no handle is never stored
  vkfuse_tensor_free(y);
  return vkfuse_eval_into(c, sum, true, storage, 0, NULL);
}

static vkfuse_status run(vkfuse_context* c) {
  const float values[Length] = {1, 2, 3, 4};
  const float start = 2;
  const int64_t shape[] = {Length};
  vkfuse_device device;
  vkfuse_tensor x;
  vkfuse_buffer storage;
  vkfuse_mapping mapping;
  TRY(vkfuse_default_device(c, &device));
  TRY(vkfuse_asarray(c, values, sizeof values, VKFUSE_FLOAT32, shape, 1, device, &x));
  TRY(vkfuse_buffer_allocate(c, device, sizeof values, true, &storage));
  TRY(vkfuse_buffer_fill(c, storage, 0, VKFUSE_NONE, &start, sizeof start));
  TRY(axpy(c, 2, x, storage));

  TRY(vkfuse_buffer_map(c, storage, 0, VKFUSE_NONE, VKFUSE_MAP_READ, &mapping));
  const float* y = mapping.data;
  printf("%g %g %g %g\n", y[0], y[1], y[2], y[3]);
  TRY(vkfuse_mapping_unmap(c, mapping));

  const vkfuse_status refused = vkfuse_buffer_clear(c, storage, 8, 1000);
  printf("a mistake gives %s: %s\n", vkfuse_status_name(refused), c->error);

  vkfuse_buffer_free(storage);
  vkfuse_tensor_free(x);
  TRY(vkfuse_device_trim(c, device));
  return vkfuse_device_free(device);
}

int main(void) {
  vkfuse_context context = {.size = sizeof context};
  if (run(&context) == VKFUSE_OK) return 0;
  printf("c_storage: %s\n", context.error);
  return 1;
}

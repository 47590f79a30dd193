// Vulkan need not convert NaN. The selection before the conversion also stops a driver from merging it with one
// from an integer, which would skip a rounding.
double vf_f32_to_f64(float x) {
  bool nan = vf_isnan_f32(x);
  return mix(double(mix(x, 0.0, nan)), vf_nan_f64(), nan);
}

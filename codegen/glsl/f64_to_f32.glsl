// Vulkan need not convert NaN. The selections also stop a driver from merging this with a neighbouring conversion,
// which would skip a rounding: `precise` does not reach those.
float vf_f64_to_f32(double x) {
  bool nan = vf_isnan_f64(x);
  return mix(float(mix(x, 0.0lf, nan)), vf_nan_f32(), nan);
}

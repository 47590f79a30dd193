// Truncates and saturates; NaN gives 0. The conversion itself only sees values that it defines.
int vf_f32_to_i32(float x) {
  bool fits = vf_below_f32(x, vf_power_of_two_f32(31));
  int limit = mix(0x7fffffff, ~0x7fffffff, vf_signbit_f32(x));
  return mix(mix(limit, 0, vf_isnan_f32(x)), int(mix(float(0), x, fits)), fits);
}

// Truncates and saturates; NaN gives 0. The conversion itself only sees values that it defines.
int vf_f64_to_i32(double x) {
  bool fits = vf_below_f64(x, vf_power_of_two_f64(31));
  int limit = mix(0x7fffffff, ~0x7fffffff, vf_signbit_f64(x));
  return mix(mix(limit, 0, vf_isnan_f64(x)), int(mix(double(0), x, fits)), fits);
}

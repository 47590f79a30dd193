// Truncates and saturates; NaN gives 0. The conversion itself only sees values that it defines.
int vf_fN_to_i32(floatN x) {
  bool fits = vf_below_fN(x, vf_power_of_two_fN(31));
  int limit = mix(0x7fffffff, ~0x7fffffff, vf_signbit_fN(x));
  return mix(mix(limit, 0, vf_isnan_fN(x)), int(mix(floatN(0), x, fits)), fits);
}

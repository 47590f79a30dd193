// acosh(1 + t) = ln(1 + t + sqrt(t^2 + 2t)), and ln 2t where the square could overflow.
float vf_acosh_f32(float x) {
  bool large = !vf_below_f32(x, vf_power_of_two_f32(60));
  precise float t = x - 1.0;
  precise float radicand = fma(t, t, t + t);
  precise float sum = t + vf_sqrt_f32(radicand);
  float result = mix(x, vf_log_one_plus_f32(mix(sum, t, large), int(large)), vf_isfinite_f32(x));
  return mix(result, vf_nan_f32(), floatBitsToInt(x) < floatBitsToInt(float(1)));
}

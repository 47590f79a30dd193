// 2 atanh a = ln(1 + 2a / (1 - a)).
float vf_atanh_f32(float x) {
  float a = vf_abs_f32(x);
  precise float divisor = 0.5 - 0.5 * a;
  precise float inside = 0.5 * vf_log_one_plus_f32(vf_quotient_f32(a, divisor), 0);
  float outside = mix(vf_nan_f32(), vf_infinity_f32(), vf_magnitude_f32(x) == floatBitsToInt(float(1)));
  return vf_odd_function_f32(x, mix(outside, inside, vf_below_f32(x, 1.0)));
}

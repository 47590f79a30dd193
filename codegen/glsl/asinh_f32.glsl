// asinh a = ln(1 + a + a^2 / (1 + sqrt(1 + a^2))), and ln 2a where the square could overflow.
float vf_asinh_f32(float x) {
  float a = vf_abs_f32(x);
  bool large = !vf_below_f32(x, vf_power_of_two_f32(60));
  precise float square = a * a;
  precise float radicand = 1.0 + square;
  precise float divisor = 1.0 + vf_sqrt_f32(radicand);
  precise float sum = a + vf_quotient_f32(square, divisor);
  return vf_odd_function_f32(x, mix(vf_log_one_plus_f32(mix(sum, a, large), int(large)), a, vf_isinf_f32(x)));
}

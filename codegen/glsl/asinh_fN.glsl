// asinh a = ln(1 + a + a^2 / (1 + sqrt(1 + a^2))), and ln 2a where the square could overflow.
floatN vf_asinh_fN(floatN x) {
  floatN a = vf_abs_fN(x);
  bool large = !vf_below_fN(x, vf_power_of_two_fN(60));
  precise floatN square = a * a;
  precise floatN radicand = 1.0 + square;
  precise floatN divisor = 1.0 + vf_sqrt_fN(radicand);
  precise floatN sum = a + vf_quotient_fN(square, divisor);
  return vf_odd_function_fN(x, mix(vf_log_one_plus_fN(mix(sum, a, large), int(large)), a, vf_isinf_fN(x)));
}

// 2 atanh a = ln(1 + 2a / (1 - a)).
floatN vf_atanh_fN(floatN x) {
  floatN a = vf_abs_fN(x);
  precise floatN divisor = 0.5 - 0.5 * a;
  precise floatN inside = 0.5 * vf_log_one_plus_fN(vf_quotient_fN(a, divisor), 0);
  floatN outside = mix(vf_nan_fN(), vf_infinity_fN(), vf_magnitude_fN(x) == floatNBitsToInt(floatN(1)));
  return vf_odd_function_fN(x, mix(outside, inside, vf_below_fN(x, 1.0)));
}

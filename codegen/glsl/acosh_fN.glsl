// acosh(1 + t) = ln(1 + t + sqrt(t^2 + 2t)), and ln 2t where the square could overflow.
floatN vf_acosh_fN(floatN x) {
  bool large = !vf_below_fN(x, vf_power_of_two_fN(60));
  precise floatN t = x - 1.0;
  precise floatN radicand = fma(t, t, t + t);
  precise floatN sum = t + vf_sqrt_fN(radicand);
  floatN result = mix(x, vf_log_one_plus_fN(mix(sum, t, large), int(large)), vf_isfinite_fN(x));
  return mix(result, vf_nan_fN(), floatNBitsToInt(x) < floatNBitsToInt(floatN(1)));
}

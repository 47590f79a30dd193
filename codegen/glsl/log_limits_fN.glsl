// Completes a logarithm of x, given a value that is right where x is a positive normal number.
floatN vf_log_limits_fN(floatN x, floatN value) {
  floatN result = mix(mix(value, vf_nan_fN(), vf_signbit_fN(x)), x, floatNBitsToInt(x) >= INFINITY_BITS);
  return mix(result, intBitsToFloatN(~INT_MAX | INFINITY_BITS), vf_flushes_fN(x));
}

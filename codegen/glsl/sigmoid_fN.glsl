// With e = e^-|x|, this is 1 / (1 + e) or e / (1 + e): nothing overflows or cancels.
floatN vf_sigmoid_fN(floatN x) {
  floatN e = vf_exp_fN(vf_copysign_fN(x, -1.0));
  precise floatN divisor = 1.0 + e;
  precise floatN result = vf_quotient_fN(1.0, divisor) * mix(floatN(1), e, vf_signbit_fN(x));
  return mix(result, x, vf_isnan_fN(x));
}

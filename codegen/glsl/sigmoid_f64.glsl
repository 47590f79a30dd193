// With e = e^-|x|, this is 1 / (1 + e) or e / (1 + e): nothing overflows or cancels.
double vf_sigmoid_f64(double x) {
  double e = vf_exp_f64(vf_copysign_f64(x, -1.0));
  precise double divisor = 1.0 + e;
  precise double result = vf_quotient_f64(1.0, divisor) * mix(double(1), e, vf_signbit_f64(x));
  return mix(result, x, vf_isnan_f64(x));
}

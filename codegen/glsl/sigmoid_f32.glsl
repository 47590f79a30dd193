// With e = e^-|x|, this is 1 / (1 + e) or e / (1 + e): nothing overflows or cancels.
float vf_sigmoid_f32(float x) {
  float e = vf_exp_f32(vf_copysign_f32(x, -1.0));
  precise float divisor = 1.0 + e;
  precise float result = vf_quotient_f32(1.0, divisor) * mix(float(1), e, vf_signbit_f32(x));
  return mix(result, x, vf_isnan_f32(x));
}

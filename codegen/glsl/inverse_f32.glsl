// 1 / x to 2.5 ULP, for |x| from 2^-126 to 2^126.
float vf_inverse_f32(float x) {
  precise float inverse = 1.0 / x;
  return inverse;
}

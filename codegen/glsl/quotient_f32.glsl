// a / b to 0.501 ULP, for |b| from 2^-126 to 2^126, and an `a` far from underflow. Correcting an estimate by its
// residual makes a representable quotient exact.
float vf_quotient_f32(float a, float b) {
#ifdef VF_IEEE_DIVIDE_SQRT
  precise float quotient = a / b;
#else
  float inverse = vf_inverse_f32(b);
  precise float estimate = a * inverse;
  precise float quotient = estimate + vf_residual_f32(a, estimate, b) * inverse;
#endif
  return quotient;
}

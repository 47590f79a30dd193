// a / b to 0.501 ULP, for |b| from 2^-126 to 2^126, and an `a` far from underflow. Correcting an estimate by its
// residual makes a representable quotient exact.
double vf_quotient_f64(double a, double b) {
#ifdef VF_IEEE_DIVIDE_SQRT
  precise double quotient = a / b;
#else
  double inverse = vf_inverse_f64(b);
  precise double estimate = a * inverse;
  precise double quotient = estimate + vf_residual_f64(a, estimate, b) * inverse;
#endif
  return quotient;
}

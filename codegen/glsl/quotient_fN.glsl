// a / b to 0.501 ULP, for |b| from 2^-126 to 2^126, and an `a` far from underflow. Correcting an estimate by its
// residual makes a representable quotient exact.
floatN vf_quotient_fN(floatN a, floatN b) {
#ifdef VF_IEEE_DIVIDE_SQRT
  precise floatN quotient = a / b;
#else
  floatN inverse = vf_inverse_fN(b);
  precise floatN estimate = a * inverse;
  precise floatN quotient = estimate + vf_residual_fN(a, estimate, b) * inverse;
#endif
  return quotient;
}

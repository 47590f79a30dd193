// a / b to 0.501 ULP, for |b| from 2^-126 to 2^126, and an `a` far from underflow. It corrects an estimate by its
// residual, and is cheaper than a division that knows every case.
floatN vf_quotient_fN(floatN a, floatN b) {
#ifdef VF_IEEE_DIVIDE_SQRT
  precise floatN quotient = a / b;
#else
  floatN inverse = vf_inverse_fN(b);
  precise floatN q = a * inverse;
  floatN q_head = vf_head_fN(q);
  floatN b_head = vf_head_fN(b);
  precise floatN q_tail = q - q_head;
  precise floatN b_tail = b - b_head;
  precise floatN residual = (((a - q_head * b_head) - q_head * b_tail) - q_tail * b_head) - q_tail * b_tail;
  precise floatN quotient = q + residual * inverse;
#endif
  return quotient;
}

// a - b * c, where the two nearly cancel, with no rounding of the product.
floatN vf_residual_fN(floatN a, floatN b, floatN c) {
  floatN b_head = vf_head_fN(b);
  floatN c_head = vf_head_fN(c);
  precise floatN b_tail = b - b_head;
  precise floatN c_tail = c - c_head;
  precise floatN residual = (((a - b_head * c_head) - b_head * c_tail) - b_tail * c_head) - b_tail * c_tail;
  return residual;
}

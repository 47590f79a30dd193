// a - b * c, where the two nearly cancel, with no rounding of the product.
float vf_residual_f32(float a, float b, float c) {
  float b_head = vf_head_f32(b);
  float c_head = vf_head_f32(c);
  precise float b_tail = b - b_head;
  precise float c_tail = c - c_head;
  precise float residual = (((a - b_head * c_head) - b_head * c_tail) - b_tail * c_head) - b_tail * c_tail;
  return residual;
}

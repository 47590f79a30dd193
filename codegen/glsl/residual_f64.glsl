// a - b * c, where the two nearly cancel, with no rounding of the product.
double vf_residual_f64(double a, double b, double c) {
  double b_head = vf_head_f64(b);
  double c_head = vf_head_f64(c);
  precise double b_tail = b - b_head;
  precise double c_tail = c - c_head;
  precise double residual = (((a - b_head * c_head) - b_head * c_tail) - b_tail * c_head) - b_tail * c_tail;
  return residual;
}

// log2((1 + s) / (1 - s)) for |s| <= 0.172, where s has a 12-bit head: an exact product and a rest. It is
// (3s + s^3 + ...) * 2 / (3 ln 2). A power magnifies its error a thousand times, so the cube is kept exact too.
dvec2 vf_log2_ratio_f64(double s_head, double s_tail) {
  precise double s = s_head + s_tail;
  precise double z = s * s;
  precise double cube = s_head * s_head * s_head;
  precise double small = s_tail * (3.0 * s_head * s + s_tail * s_tail) + vf_atanh_series_f64(z) * (z * z * s);
  precise double sum = (3.0 * s_head + cube) + (3.0 * s_tail + small);
  double head = vf_head_f64(sum);
  precise double tail = (((3.0 * s_head - head) + cube) + 3.0 * s_tail) + small;
  precise double exact = 0.9617966860532761lf * head;
  precise double rest = 7.872699542894897e-9lf * head + 0.96179669392597560491lf * tail;
  return dvec2(exact, rest);
}

// n pi / 2 + head + tail, for n from 0 to 2, with pi / 2 in two parts.
double vf_right_angles_f64(double n, double head, double tail) {
  precise double angle = (n * 1.57079637050628662109375 + head) + (n * double(-4.3711390001862428308e-8lf) + tail);
  return angle;
}

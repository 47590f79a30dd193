// n pi / 2 + head + tail, for n from 0 to 2, with pi / 2 in two parts.
floatN vf_right_angles_fN(floatN n, floatN head, floatN tail) {
  precise floatN angle = (n * 1.57079637050628662109375 + head) + (n * floatN(-4.3711390001862428308e-8lf) + tail);
  return angle;
}

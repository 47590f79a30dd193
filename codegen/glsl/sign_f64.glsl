double vf_sign_f64(double x) {
  return mix(mix(vf_copysign_f64(1.0, x), double(0), vf_magnitude_f64(x) == 0), x, vf_isnan_f64(x));
}

// 1 / sqrt x to 2 ULP, for x in [1, 4). Vulkan promises only single precision of the built-in, so this asks for no
// more, and then triples the good bits.
double vf_inverse_root_f64(double x) {
  double estimate = double(vf_inverse_root_f32(float(x)));
  precise double error = 1.0 - x * estimate * estimate;
  precise double inverse = estimate + estimate * error * fma(error, 0.375lf, 0.5lf);
  return inverse;
}

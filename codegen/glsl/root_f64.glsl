// The square root of m in [1, 4). Vulkan promises only single precision of the built-in, so this starts from that.
double vf_root_f64(double m) {
  precise double inverse = double(inversesqrt(float(m)));
  precise double error = 1.0 - m * inverse * inverse;
  inverse += inverse * error * fma(error, 0.375lf, 0.5lf);
  precise double root = m * inverse;
  precise double refined = root + vf_residual_f64(m, root, root) * (0.5 * inverse);
  return refined;
}

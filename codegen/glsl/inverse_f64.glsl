// 1 / x to about 1 ULP, for |x| from 2^-126 to 2^126. Vulkan promises only single precision of a division, so this
// asks for no more, and then triples the good bits.
double vf_inverse_f64(double x) {
  double estimate = double(vf_inverse_f32(float(x)));
  precise double error = fma(-x, estimate, 1.0lf);
  precise double inverse = fma(fma(error, error, error), estimate, estimate);
  return inverse;
}

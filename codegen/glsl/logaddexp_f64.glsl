// The greater operand, plus ln(1 + e^d), where d is the lesser minus the greater.
double vf_logaddexp_f64(double x, double y) {
  double greater = vf_maximum_f64(x, y);
  double lesser = vf_minimum_f64(x, y);
  precise double d = lesser - greater;
  // The exponential would magnify the rounding of d, so put back what that lost.
  precise double taken = lesser - d;
  precise double lost = (lesser - (d + taken)) + (taken - greater);
  double e = vf_exp_f64(d);
  precise double ratio = fma(e, lost, e);
  bool matters = vf_below_f64(d, 1000.0) && vf_isfinite_f64(lesser);
  precise double result = greater + vf_log_one_plus_f64(mix(double(0), ratio, matters), 0);
  return mix(greater, result, vf_isfinite_f64(greater));
}

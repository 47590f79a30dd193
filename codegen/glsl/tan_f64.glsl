double vf_tan_f64(double x) {
  dvec2 both = vf_sin_cos_f64(x);
  double result = mix(vf_quotient_f64(both.x, both.y), x, vf_below_f64(x, vf_power_of_two_f64(-30)));
  return mix(vf_nan_f64(), result, vf_isfinite_f64(x));
}

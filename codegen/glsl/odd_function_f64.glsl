// Completes an odd function of slope 1 at 0, given its value at |x|. NaN passes through, and so does an argument too
// small to change, for which intermediate results may have underflowed.
double vf_odd_function_f64(double x, double value) {
  return mix(vf_copysign_f64(value, x), x, vf_below_f64(x, vf_power_of_two_f64(-30)) || vf_isnan_f64(x));
}

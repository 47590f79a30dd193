// Repairs a built-in's rounding of x, which may lose a zero's sign and need not pass infinity or NaN. A float with no
// fraction bits is whole already.
double vf_whole_f64(double x, double rounded) {
  return mix(x, vf_copysign_f64(rounded, x), vf_below_f64(x, vf_power_of_two_f64(52)));
}

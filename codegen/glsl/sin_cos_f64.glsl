// The sine and cosine of x, where that is finite.
dvec2 vf_sin_cos_f64(double x) {
  int quadrant;
  dvec2 parts = vf_reduce_angle_f64(vf_abs_f64(x), quadrant);
  double r = parts.x;
  precise double z = r * r;
  precise double sine = r + fma(vf_sin_series_f64(z), z * r, parts.y);
  precise double cosine = 1.0 + (fma(vf_cos_series_f64(z), z * z, -r * parts.y) - 0.5 * z);

  bool odd = (quadrant & 1) != 0;
  return dvec2(vf_negate_f64(mix(sine, cosine, odd), ((quadrant & 2) != 0) != vf_signbit_f64(x)),
               vf_negate_f64(mix(cosine, sine, odd), ((quadrant + 1) & 2) != 0));
}

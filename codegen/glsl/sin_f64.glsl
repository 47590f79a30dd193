double vf_sin_f64(double x) {
  return mix(vf_nan_f64(), mix(vf_sin_cos_f64(x).x, x, vf_flushes_f64(x)), vf_isfinite_f64(x));
}

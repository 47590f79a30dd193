floatN vf_log1p_fN(floatN x) {
  precise floatN sum = 1.0 + x;
  floatN result = vf_log_limits_fN(mix(x, sum, vf_isfinite_fN(x)), vf_log_one_plus_fN(x, 0));
  return mix(result, x, vf_flushes_fN(x));
}

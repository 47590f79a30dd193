floatN vf_sin_fN(floatN x) {
  return mix(vf_nan_fN(), mix(vf_sin_cos_fN(x).x, x, vf_flushes_fN(x)), vf_isfinite_fN(x));
}

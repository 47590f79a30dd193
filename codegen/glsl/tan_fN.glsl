floatN vf_tan_fN(floatN x) {
  vec2N both = vf_sin_cos_fN(x);
  floatN result = mix(vf_quotient_fN(both.x, both.y), x, vf_below_fN(x, vf_power_of_two_fN(-30)));
  return mix(vf_nan_fN(), result, vf_isfinite_fN(x));
}

// The greater operand, plus ln(1 + e^d), where d is the lesser minus the greater.
floatN vf_logaddexp_fN(floatN x, floatN y) {
  floatN greater = vf_maximum_fN(x, y);
  floatN lesser = vf_minimum_fN(x, y);
  precise floatN d = lesser - greater;
  // The exponential would magnify the rounding of d, so put back what that lost.
  precise floatN taken = lesser - d;
  precise floatN lost = (lesser - (d + taken)) + (taken - greater);
  floatN e = vf_exp_fN(d);
  precise floatN ratio = fma(e, lost, e);
  bool matters = vf_below_fN(d, 1000.0) && vf_isfinite_fN(lesser);
  precise floatN result = greater + vf_log_one_plus_fN(mix(floatN(0), ratio, matters), 0);
  return mix(greater, result, vf_isfinite_fN(greater));
}

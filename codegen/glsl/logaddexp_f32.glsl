// The greater operand, plus ln(1 + e^d), where d is the lesser minus the greater.
float vf_logaddexp_f32(float x, float y) {
  float greater = vf_maximum_f32(x, y);
  float lesser = vf_minimum_f32(x, y);
  precise float d = lesser - greater;
  // The exponential would magnify the rounding of d, so put back what that lost.
  precise float taken = lesser - d;
  precise float lost = (lesser - (d + taken)) + (taken - greater);
  float e = vf_exp_f32(d);
  precise float ratio = fma(e, lost, e);
  bool matters = vf_below_f32(d, 1000.0) && vf_isfinite_f32(lesser);
  precise float result = greater + vf_log_one_plus_f32(mix(float(0), ratio, matters), 0);
  return mix(greater, result, vf_isfinite_f32(greater));
}

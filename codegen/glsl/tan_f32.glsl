float vf_tan_f32(float x) {
  vec2 both = vf_sin_cos_f32(x);
  float result = mix(vf_quotient_f32(both.x, both.y), x, vf_below_f32(x, vf_power_of_two_f32(-30)));
  return mix(vf_nan_f32(), result, vf_isfinite_f32(x));
}

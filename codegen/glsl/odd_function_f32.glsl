// Completes an odd function of slope 1 at 0, given its value at |x|. NaN passes through, and so does an argument too
// small to change, for which intermediate results may have underflowed.
float vf_odd_function_f32(float x, float value) {
  return mix(vf_copysign_f32(value, x), x, vf_below_f32(x, vf_power_of_two_f32(-30)) || vf_isnan_f32(x));
}

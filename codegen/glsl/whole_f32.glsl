// Repairs a built-in's rounding of x, which may lose a zero's sign and need not pass infinity or NaN. A float with no
// fraction bits is whole already.
float vf_whole_f32(float x, float rounded) {
  return mix(x, vf_copysign_f32(rounded, x), vf_below_f32(x, vf_power_of_two_f32(23)));
}

float vf_sign_f32(float x) {
  return mix(mix(vf_copysign_f32(1.0, x), float(0), vf_magnitude_f32(x) == 0), x, vf_isnan_f32(x));
}

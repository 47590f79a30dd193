// The sine and cosine of x, where that is finite.
vec2 vf_sin_cos_f32(float x) {
  int quadrant;
  vec2 parts = vf_reduce_angle_f32(vf_abs_f32(x), quadrant);
  float r = parts.x;
  precise float z = r * r;
  precise float sine = r + fma(vf_sin_series_f32(z), z * r, parts.y);
  precise float cosine = 1.0 + (fma(vf_cos_series_f32(z), z * z, -r * parts.y) - 0.5 * z);

  bool odd = (quadrant & 1) != 0;
  return vec2(vf_negate_f32(mix(sine, cosine, odd), ((quadrant & 2) != 0) != vf_signbit_f32(x)),
               vf_negate_f32(mix(cosine, sine, odd), ((quadrant + 1) & 2) != 0));
}

// The sine and cosine of x, where that is finite.
vec2N vf_sin_cos_fN(floatN x) {
  int quadrant;
  vec2N parts = vf_reduce_angle_fN(vf_abs_fN(x), quadrant);
  floatN r = parts.x;
  precise floatN z = r * r;
  precise floatN sine = r + fma(vf_sin_series_fN(z), z * r, parts.y);
  precise floatN cosine = 1.0 + (fma(vf_cos_series_fN(z), z * z, -r * parts.y) - 0.5 * z);

  bool odd = (quadrant & 1) != 0;
  return vec2N(vf_negate_fN(mix(sine, cosine, odd), ((quadrant & 2) != 0) != vf_signbit_fN(x)),
               vf_negate_fN(mix(cosine, sine, odd), ((quadrant + 1) & 2) != 0));
}

// (ln(1 + f) - f) / f^2 for f from -0.25 to 0.5: a relative error in the logarithm of 2^-27.
float vf_log_series_f32(float f) {
  precise float p = fma(fma(fma(-0.0451755598, f, 0.104795165), f, -0.13169378), f, 0.144785702);
  p = fma(fma(fma(fma(p, f, -0.166464508), f, 0.199907169), f, -0.250001162), f, 0.333334535);
  p = fma(p, f, -0.5);
  return p;
}

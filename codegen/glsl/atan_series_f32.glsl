// (atan t - t) / t^3 in z = t^2, for |t| <= 1: a relative error in atan t of 2^-25.
float vf_atan_series_f32(float z) {
  precise float p = fma(fma(fma(0.00291921804, z, -0.016362194), z, 0.0432028808), z, -0.0755149201);
  p = fma(fma(fma(fma(p, z, 0.106656902), z, -0.142109841), z, 0.199937657), z, -0.333331525);
  return p;
}

// -ln(1 - erf a) / a - 1 for a from 0 to 4: a relative error in erf a of 2^-26.
float vf_erf_series_f32(float a) {
  precise float p = fma(fma(fma(-6.85651639e-6, a, 9.74013747e-5), a, -0.000565934752), a, 0.00155607669);
  p = fma(fma(fma(fma(p, a, -6.23531305e-5), a, -0.0191982109), a, 0.102787599), a, 0.636618614);
  p = fma(p, a, 0.128379181);
  return p;
}

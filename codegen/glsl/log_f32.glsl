// ln x = e ln 2 + ln(1 + f), with e whole and 1 + f between sqrt(1/2) and sqrt(2).
float vf_log_f32(float x) {
  int e = (floatBitsToInt(x) - 0x3f3504f3) >> 23;
  precise float f = intBitsToFloat(floatBitsToInt(x) - (e << 23)) - 1.0;
  // Minimax for (ln(1 + f) - f) / f^2: a relative error in the logarithm of 2^-25.
  precise float p = fma(fma(fma(0.0873768106, f, -0.143071741), f, 0.149165004), f, -0.165703952);
  p = fma(fma(fma(fma(p, f, 0.199622348), f, -0.250017732), f, 0.333339453), f, -0.499999911);
  // ln 2 in two parts. The first has 15 bits, so its product with e is exact.
  precise float result = float(e) * 0.693145751953125 + (fma(p, f * f, float(e) * 1.42860677e-6) + f);

  result = mix(vf_nan_f32(), result, floatBitsToInt(x) >= 0);
  result = mix(result, x, floatBitsToInt(x) >= 0x7f800000);
  return mix(result, intBitsToFloat(int(0xff800000u)), vf_flushes_f32(x));
}

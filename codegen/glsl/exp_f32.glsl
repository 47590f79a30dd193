// e^x = 2^k * e^r, with k whole and |r| <= ln(2) / 2.
// Here and throughout, no `fma` is the addend of another: `precise` does not reach it, and drivers reorder the sum.
float vf_exp_f32(float x) {
  // Adding 1.5 * 2^23 leaves k in the low bits, with no conversion that could be out of range.
  precise float shifted = x * 1.44269502 + 12582912.0;
  precise float k = shifted - 12582912.0;
  // ln 2 in two parts. The first has 15 bits, so its product with k is exact.
  precise float r = fma(k, -1.42860677e-6, x - k * 0.693145751953125);
  // Minimax for (e^r - 1 - r) / r^2: a relative error in e^r of 2^-28.
  precise float p = fma(fma(fma(fma(0.00138198258, r, 0.00836868677), r, 0.0416682772), r, 0.166665211), r, 0.49999994);
  p = fma(fma(p, r, 1.0), r, 1.0);
  float result = intBitsToFloat(floatBitsToInt(p) + (floatBitsToInt(shifted) << 23));

  result = mix(result, 0.0, floatBitsToUint(x) > 0xc2aeac4fu);               // below ln 2^-126
  result = mix(result, vf_infinity_f32(), floatBitsToInt(x) > 0x42b17217);  // above ln 2^128
  return mix(result, x, vf_isnan_f32(x));
}

// tanh a = h / (h + 1), with h = (e^2a - 1) / 2. Taking h as 2^k (e^2r - 1) / 2 + (2^k - 1) / 2, where
// a = k ln(2) / 2 + r, keeps its relative accuracy near 0, so one formula serves every argument.
float vf_tanh_f32(float x) {
  float a = intBitsToFloat(vf_magnitude_f32(x));
  // Adding 1.5 * 2^23 + 127 leaves the exponent field of 2^k in the low bits.
  precise float shifted = a * 2.88539004 + 12583039.0;
  precise float k = shifted - 12583039.0;
  // One part of the constant is enough: tanh flattens faster than this error grows.
  precise float r = a - k * 0.346573591;
  // Minimax for ((e^2r - 1) / 2 - r) / r^2: a relative error in h of 2^-26.
  precise float p = fma(fma(fma(fma(0.0443862677, r, 0.133860365), r, 0.333339483), r, 0.666661859), r, 0.99999994);
  p = fma(p, r * r, r);
  float power = intBitsToFloat(floatBitsToInt(shifted) << 23);
  precise float h = fma(p, power, power * 0.5 - 0.5);
  precise float ratio = h / (h + 1.0);

  // An inexact division must not pass 1. Above 9.0109, 1 is the nearest float.
  uint result = mix(min(floatBitsToUint(ratio), 0x3f800000u), 0x3f800000u, vf_magnitude_f32(x) > 0x41102cb3);
  return mix(uintBitsToFloat(result | (floatBitsToUint(x) & 0x80000000u)), x, vf_isnan_f32(x));
}

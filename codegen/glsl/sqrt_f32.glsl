float vf_sqrt_f32(float x) {
#ifdef VF_IEEE_DIVIDE_SQRT
  return sqrt(x);
#else
  // The built-in may be several ULP off. With x = m * 4^e and m in [1, 4), one Newton step on an exact residual
  // repairs it, and leaves a correctly rounded root as it is.
  int e = (floatBitsToInt(x) - 0x3f800000) >> 24;
  float m = intBitsToFloat(floatBitsToInt(x) - (e << 24));
  float root = sqrt(m);
  float head = vf_head_f32(root);
  precise float tail = root - head;
  precise float residual = ((m - head * head) - (head + head) * tail) - tail * tail;
  // A shade under one half, or the step would round to a tie just below m = 4.
  precise float refined = root + residual * 0.49999994 / root;
  float result = intBitsToFloat(floatBitsToInt(refined) + (e << 23));

  result = mix(result, vf_nan_f32(), vf_signbit_f32(x));
  result = mix(result, x, floatBitsToInt(x) >= 0x7f800000);
  return mix(result, vf_copysign_f32(0.0, x), vf_flushes_f32(x));
#endif
}

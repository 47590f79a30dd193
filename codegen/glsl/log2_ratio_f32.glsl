// log2((1 + s) / (1 - s)) for |s| <= 0.172, where s has a 12-bit head: an exact product and a rest.
vec2 vf_log2_ratio_f32(float s_head, float s_tail) {
  // Minimax in s^2 for the series after its first term, whose factor 2 / ln 2 comes in two parts.
  precise float s = s_head + s_tail;
  precise float z = s * s;
  precise float series = fma(fma(fma(0.33649081, z, 0.411927253), z, 0.577078819), z, 0.961796701) * z * s;
  precise float exact = 2.884765625 * s_head;
  precise float rest = (0.000624456792 * s_head + 2.88539004 * s_tail) + series;
  return vec2(exact, rest);
}

// SwiftShader's own conversion rounds twice from 2^31 on. Both halves are exact, so this rounds once.
float vf_u32_to_f32(uint x) {
  precise float result = float(int(x >> 16u)) * 65536.0 + float(int(x & 0xFFFFu));
  return result;
}

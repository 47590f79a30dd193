// The bits of a value that float16 holds exactly.
uint vf_pack_f16(float x) {
  uint bits = floatBitsToUint(x);
  uint size = bits & 0x7FFFFFFFu;
  uint normal = (size - (size >= 0x7F800000u ? 0x70000000u : 0x38000000u)) >> 13u;
  uint small = uint(int(uintBitsToFloat(min(size, 0x38800000u)) * 16777216.0));
  return (size < 0x38800000u ? small : normal) | bits >> 16u & 0x8000u;
}
uvec4 vf_pack_f16(vec4 x) { return uvec4(vf_pack_f16(x.x), vf_pack_f16(x.y), vf_pack_f16(x.z), vf_pack_f16(x.w)); }

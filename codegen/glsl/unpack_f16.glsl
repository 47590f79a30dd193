// The value of a float16's bits. unpackHalf2x16 may flush its subnormals.
float vf_unpack_f16(uint bits) {
  uint size = bits & 0x7FFFu;
  uint normal = (size << 13u) + (size >= 0x7C00u ? 0x70000000u : 0x38000000u);
  precise float small = float(int(size)) * (1.0 / 16777216.0);
  return uintBitsToFloat((size < 0x400u ? floatBitsToUint(small) : normal) | (bits & 0x8000u) << 16u);
}
vec4 vf_unpack_f16(uvec4 b) {
  return vec4(vf_unpack_f16(b.x), vf_unpack_f16(b.y), vf_unpack_f16(b.z), vf_unpack_f16(b.w));
}

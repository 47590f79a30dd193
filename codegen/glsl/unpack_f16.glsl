// The value of a float16's bits. unpackHalf2x16 may flush its subnormals.
vec4 vf_unpack_f16(uvec4 bits) {
  uvec4 size = bits & 0x7FFFu;
  uvec4 normal = (size << 13u) + mix(uvec4(0x38000000u), uvec4(0x70000000u), greaterThan(size, uvec4(0x7BFFu)));
  precise vec4 small = vec4(ivec4(size)) * (1.0 / 16777216.0);
  return uintBitsToFloat(mix(normal, floatBitsToUint(small), lessThan(size, uvec4(0x400u))) | (bits & 0x8000u) << 16u);
}
float vf_unpack_f16(uint bits) { return vf_unpack_f16(uvec4(bits)).x; }

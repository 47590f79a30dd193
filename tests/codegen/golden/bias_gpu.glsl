#version 450
// Map: multiply, add, less
#extension GL_EXT_spirv_intrinsics : require
layout(local_size_x = 256) in;
spirv_execution_mode(capabilities = [4466], 4461, 32);  // SignedZeroInfNanPreserve

layout(push_constant) uniform Parameters {
  uint first_group0;
  uint count1;
  uint scalar0;
  uint scalar1;
  uint magic4;
  uint shift5;
  uint divisor6;
};

layout(binding = 0) readonly buffer Vectors0 { uvec4 in0_uvec4[]; };
uint quotient(uint n, uint magic, uint shift) {
  uint high, low;
  umulExtended(n, magic, high, low);
  return (high + n) >> shift;
}
layout(binding = 1) readonly buffer Vectors1 { uvec4 in1_uvec4[]; };
uint pack_bytes(uvec4 v) { return v.x | v.y << 8u | v.z << 16u | v.w << 24u; }
layout(binding = 2) buffer Words2 { uint out2_uint[]; };

void main() {
  uint group = first_group0 + gl_WorkGroupID.x;
  uint item = group * 256u + gl_LocalInvocationIndex;
  if (item < count1) {
    precise float v0 = uintBitsToFloat(scalar0);
    uvec4 w1 = in0_uvec4[item];
    precise vec4 v2 = uintBitsToFloat(w1);
    precise float v3 = uintBitsToFloat(scalar1);
    precise vec4 v4 = v2 * vec4(v3);
    uint i5 = quotient(item, magic4, shift5);
    uint i6 = item - i5 * divisor6;
    uvec4 w7 = in1_uvec4[i6];
    precise vec4 v8 = uintBitsToFloat(w7);
    precise vec4 v9 = v4 + v8;
    uvec4 v10 = uvec4(lessThan(vec4(v0), v9));
    out2_uint[item] = pack_bytes(v10);
  }
}

#version 450
// Map: multiply, add, less
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_spirv_intrinsics : require
layout(local_size_x = 256) in;
spirv_execution_mode(capabilities = [4466], 4461, 32);  // SignedZeroInfNanPreserve
#define VF_IEEE_DIVIDE_SQRT

layout(push_constant) uniform Parameters {
  uvec2 in0;
  uvec2 in1;
  uvec2 out2;
  uint count6;
  uint scalar0;
  uint scalar1;
  uint magic9;
  uint shift10;
  uint divisor11;
};

layout(buffer_reference, buffer_reference_align = 16) buffer Pairs { u64vec2 at[]; };
u64vec2 own_of_u64vec2_run(uvec2 address, uint first) {
  Pairs run = Pairs(packUint2x32(address) + uint64_t(first) * 16u);
  u64vec2 own = run.at[0];
  [[unroll]] for (uint lane = 1u; lane < 8u; ++lane) {
    u64vec2 other = run.at[lane];
    own = gl_SubgroupInvocationID == lane ? other : own;
  }
  return own;
}
uvec4 unpack(u64vec2 pairs) { return uvec4(unpackUint2x32(pairs.x), unpackUint2x32(pairs.y)); }
uint quotient(uint n, uint magic, uint shift) {
  uint high, low;
  umulExtended(n, magic, high, low);
  return (high + n) >> shift;
}
uint pack_bytes(uvec4 v) { return v.x | v.y << 8u | v.z << 16u | v.w << 24u; }
layout(buffer_reference, buffer_reference_align = 4) buffer Words { uint at[]; };

void main() {
  uint group = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
  uint subgroup = group * 32u + gl_SubgroupID;
  uint lane = gl_SubgroupInvocationID;
  if (subgroup * 8u + lane >= count6) return;
  precise float v0 = uintBitsToFloat(scalar0);
  uint i1 = subgroup * 8u;
  uvec4 w2 = unpack(own_of_u64vec2_run(in0, i1));
  precise vec4 v3 = uintBitsToFloat(w2);
  precise float v4 = uintBitsToFloat(scalar1);
  precise vec4 v5 = v3 * vec4(v4);
  uint i6 = subgroup * 8u + lane;
  uint i7 = quotient(i6, magic9, shift10);
  uint i8 = i6 - i7 * divisor11;
  uvec4 w9 = unpack(Pairs(in1).at[i8]);
  precise vec4 v10 = uintBitsToFloat(w9);
  precise vec4 v11 = v5 + v10;
  uvec4 v12 = uvec4(lessThan(vec4(v0), v11));
  Words(out2).at[i6] = pack_bytes(v12);
}

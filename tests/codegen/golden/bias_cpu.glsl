#version 450
// Map: multiply, add, less
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_spirv_intrinsics : require
layout(local_size_x = 256) in;
spirv_execution_mode(capabilities = [4466], 4461, 32);  // SignedZeroInfNanPreserve
#define VF_IEEE_DIVIDE_SQRT

layout(push_constant) uniform Parameters {
  uvec2 in0;
  uvec2 in1;
  uvec2 out2;
  uint first_group6;
  uint count7;
  uint last_run8;
  uint scalar0;
  uint scalar1;
  uint magic11;
  uint shift12;
  uint divisor13;
  uint stride14;
};

layout(buffer_reference, buffer_reference_align = 8) buffer Pairs { uint64_t at[]; };
uint64_t own_of_Pairs(Pairs run, uint stride) {
  uint64_t own = run.at[0];
  [[unroll]] for (uint lane = 1u; lane < 8u; ++lane) {
    uint64_t other = run.at[lane * stride];
    own = gl_SubgroupInvocationID == lane ? other : own;
  }
  return own;
}
uint quotient(uint n, uint magic, uint shift) {
  uint high, low;
  umulExtended(n, magic, high, low);
  return (high + n) >> shift;
}
uint pack_bytes(uvec4 v) { return v.x | v.y << 8u | v.z << 16u | v.w << 24u; }
layout(buffer_reference, buffer_reference_align = 4) buffer Words { uint at[]; };

void main() {
  uint group = first_group6 + gl_WorkGroupID.x;
  uint run = group * 32u + gl_SubgroupID;
  if (run * 8u + gl_SubgroupInvocationID < count7) {
    run = min(run, last_run8);
    precise float v0 = uintBitsToFloat(scalar0);
    uint i1 = run * 16u;
    uvec2 w2 = unpackUint2x32(own_of_Pairs(Pairs(packUint2x32(in0) + uint64_t(i1) * 8u), 2u));
    uint i3 = i1 + 1u;
    uvec2 w4 = unpackUint2x32(own_of_Pairs(Pairs(packUint2x32(in0) + uint64_t(i3) * 8u), 2u));
    precise vec4 v5 = uintBitsToFloat(uvec4(w2.x, w2.y, w4.x, w4.y));
    precise float v6 = uintBitsToFloat(scalar1);
    precise vec4 v7 = v5 * vec4(v6);
    uint i8 = run * 8u + gl_SubgroupInvocationID;
    uint i9 = quotient(i8, magic11, shift12);
    uint i10 = i8 - i9 * divisor13;
    uint i11 = i10 * stride14;
    uvec2 w12 = unpackUint2x32(Pairs(in1).at[i11]);
    uint i13 = i11 + 1u;
    uvec2 w14 = unpackUint2x32(Pairs(in1).at[i13]);
    precise vec4 v15 = uintBitsToFloat(uvec4(w12.x, w12.y, w14.x, w14.y));
    precise vec4 v16 = v7 + v15;
    uvec4 v17 = uvec4(lessThan(vec4(v0), v16));
    uint i18 = run * 8u;
    Words(packUint2x32(out2) + uint64_t(i18) * 4u).at[gl_SubgroupInvocationID] = pack_bytes(v17);
  }
}

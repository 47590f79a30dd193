#version 450
// Row: sum, subtract
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_EXT_spirv_intrinsics : require
layout(local_size_x = 8) in;
spirv_execution_mode(capabilities = [4466], 4461, 32);  // SignedZeroInfNanPreserve
#define VF_IEEE_DIVIDE_SQRT

layout(push_constant) uniform Parameters {
  uvec2 inout0;
  uint zero2;
  uint vectors3;
  uint bound4;
  uint offset5;
  uint stride6;
  uint last7;
  uint offset8;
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

void main() {
  uint group = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
  uint member = gl_LocalInvocationIndex;
  precise vec4 running0 = vec4(uintBitsToFloat(zero2));
  uint next1 = 0u;
  do {
    uint j = next1++;
    uint i2 = gl_SubgroupInvocationID * 2u + j * 32u;
    uint i3 = i2 + 1u;
    uint i4 = i2 + offset5;
    uint i5 = i4 + 1u;
    uvec4 v6 = uvec4(lessThan(uvec4(i2, i3, i4, i5), uvec4(bound4)));
    uint i7 = group * stride6 + j * 16u;
    uint i8 = min(i7, last7);
    uvec2 w9 = unpackUint2x32(own_of_Pairs(Pairs(packUint2x32(inout0) + uint64_t(i8) * 8u), 1u));
    uint i10 = i7 + offset8;
    uint i11 = min(i10, last7);
    uvec2 w12 = unpackUint2x32(own_of_Pairs(Pairs(packUint2x32(inout0) + uint64_t(i11) * 8u), 1u));
    precise vec4 v13 = uintBitsToFloat(uvec4(w9.x, w9.y, w12.x, w12.y));
    precise vec4 v14 = mix(vec4(uintBitsToFloat(zero2)), v13, bvec4(v6));
    precise vec4 v15 = running0 + v14;
    running0 = v15;
  } while (next1 < vectors3);
  precise float v16 = running0.x + running0.y;
  precise float v17 = v16 + running0.z;
  precise float v18 = v17 + running0.w;
  precise float v19 = subgroupShuffleXor(v18, 1u);
  precise float v20 = v18 + v19;
  precise float v21 = subgroupShuffleXor(v20, 2u);
  precise float v22 = v20 + v21;
  precise float v23 = subgroupShuffleXor(v22, 4u);
  precise float v24 = v22 + v23;
  uint next25 = 0u;
  do {
    uint j = next25++;
    uint i26 = gl_SubgroupInvocationID * 2u + j * 32u;
    uint i27 = i26 + 1u;
    uint i28 = i26 + offset5;
    uint i29 = i28 + 1u;
    uvec4 v30 = uvec4(lessThan(uvec4(i26, i27, i28, i29), uvec4(bound4)));
    uint i31 = group * stride6 + j * 16u;
    uint i32 = min(i31, last7);
    uvec2 w33 = unpackUint2x32(own_of_Pairs(Pairs(packUint2x32(inout0) + uint64_t(i32) * 8u), 1u));
    uint i34 = i31 + offset8;
    uint i35 = min(i34, last7);
    uvec2 w36 = unpackUint2x32(own_of_Pairs(Pairs(packUint2x32(inout0) + uint64_t(i35) * 8u), 1u));
    precise vec4 v37 = uintBitsToFloat(uvec4(w33.x, w33.y, w36.x, w36.y));
    precise vec4 v38 = v37 - vec4(v24);
    uvec4 w39 = floatBitsToUint(v38);
    if (v30.x != 0u) Pairs(packUint2x32(inout0) + uint64_t(i31) * 8u).at[gl_SubgroupInvocationID] = packUint2x32(w39.xy);
    if (v30.z != 0u) Pairs(packUint2x32(inout0) + uint64_t(i34) * 8u).at[gl_SubgroupInvocationID] = packUint2x32(w39.zw);
  } while (next25 < vectors3);
}

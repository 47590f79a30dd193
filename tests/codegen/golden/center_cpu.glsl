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
  uint first_group2;
  uint zero3;
  uint vectors4;
  uint bound5;
  uint offset6;
  uint stride7;
  uint last8;
  uint offset9;
  uint offset10;
};

layout(buffer_reference, buffer_reference_align = 4) buffer Words { uint at[]; };
uint own_of_Words(Words run, uint stride) {
  uint own = run.at[0];
  [[unroll]] for (uint lane = 1u; lane < 8u; ++lane) {
    uint other = run.at[lane * stride];
    own = gl_SubgroupInvocationID == lane ? other : own;
  }
  return own;
}

void main() {
  uint group = first_group2 + gl_WorkGroupID.x;
  uint member = gl_SubgroupInvocationID;
  precise vec4 running0 = vec4(uintBitsToFloat(uint(zero3)));
  uint next1 = 0u;
  do {
    uint j = next1++;
    uint i2 = gl_SubgroupInvocationID * 2u + j * 32u;
    uint i3 = i2 + 1u;
    uint i4 = i2 + offset6;
    uint i5 = i4 + 1u;
    uvec4 v6 = uvec4(lessThan(uvec4(i2, i3, i4, i5), uvec4(bound5)));
    uint i7 = group * stride7 + j * 32u;
    uint i8 = min(i7, last8);
    uint w9 = own_of_Words(Words(packUint2x32(inout0) + uint64_t(i8) * 4u), 2u);
    uint i10 = i7 + 1u;
    uint i11 = min(i10, last8);
    uint w12 = own_of_Words(Words(packUint2x32(inout0) + uint64_t(i11) * 4u), 2u);
    uint w13 = own_of_Words(Words(packUint2x32(inout0) + uint64_t(i8) * 4u + 64u), 2u);
    uint i14 = i7 + offset9;
    uint i15 = min(i14, last8);
    uint w16 = own_of_Words(Words(packUint2x32(inout0) + uint64_t(i15) * 4u), 2u);
    precise vec4 v17 = uintBitsToFloat(uvec4(w9, w12, w13, w16));
    precise vec4 v18 = mix(vec4(uintBitsToFloat(uint(zero3))), v17, bvec4(v6));
    precise vec4 v19 = running0 + v18;
    running0 = v19;
  } while (next1 < vectors4);
  precise float v20 = running0.x + running0.y;
  precise float v21 = v20 + running0.z;
  precise float v22 = v21 + running0.w;
  precise float v23 = subgroupShuffleXor(v22, 1u);
  precise float v24 = v22 + v23;
  precise float v25 = subgroupShuffleXor(v24, 2u);
  precise float v26 = v24 + v25;
  precise float v27 = subgroupShuffleXor(v26, 4u);
  precise float v28 = v26 + v27;
  uint next29 = 0u;
  do {
    uint j = next29++;
    uint i30 = gl_SubgroupInvocationID * 2u + j * 32u;
    uint i31 = i30 + 1u;
    uint i32 = i30 + offset6;
    uint i33 = i32 + 1u;
    uvec4 v34 = uvec4(lessThan(uvec4(i30, i31, i32, i33), uvec4(bound5)));
    uint i35 = group * stride7 + j * 32u;
    uint i36 = min(i35, last8);
    uint w37 = own_of_Words(Words(packUint2x32(inout0) + uint64_t(i36) * 4u), 2u);
    uint i38 = i35 + 1u;
    uint i39 = min(i38, last8);
    uint w40 = own_of_Words(Words(packUint2x32(inout0) + uint64_t(i39) * 4u), 2u);
    uint w41 = own_of_Words(Words(packUint2x32(inout0) + uint64_t(i36) * 4u + 64u), 2u);
    uint i42 = i35 + offset9;
    uint i43 = min(i42, last8);
    uint w44 = own_of_Words(Words(packUint2x32(inout0) + uint64_t(i43) * 4u), 2u);
    precise vec4 v45 = uintBitsToFloat(uvec4(w37, w40, w41, w44));
    precise vec4 v46 = v45 - vec4(v28);
    uvec4 w47 = floatBitsToUint(v46);
    if (v34.x != 0u) Words(packUint2x32(inout0) + uint64_t(i35) * 4u).at[gl_SubgroupInvocationID * 2u] = w47.x;
    if (v34.y != 0u) Words(packUint2x32(inout0) + uint64_t(i38) * 4u).at[gl_SubgroupInvocationID * 2u] = w47.y;
    uint i48 = i35 + offset10;
    if (v34.z != 0u) Words(packUint2x32(inout0) + uint64_t(i48) * 4u).at[gl_SubgroupInvocationID * 2u] = w47.z;
    uint i49 = i48 + 1u;
    if (v34.w != 0u) Words(packUint2x32(inout0) + uint64_t(i49) * 4u).at[gl_SubgroupInvocationID * 2u] = w47.w;
  } while (next29 < vectors4);
}

#version 450
// Row: sum, subtract
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_EXT_spirv_intrinsics : require
layout(local_size_x = 8) in;
spirv_execution_mode(capabilities = [4466], 4461, 32);  // SignedZeroInfNanPreserve
#define VF_IEEE_DIVIDE_SQRT

layout(push_constant) uniform Parameters {
  uvec2 inout0;
  uint count2;
  uint turns3;
  uint bound4;
  uint stride5;
  uint last6;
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
u64vec2 pack_pairs(uvec4 v) { return u64vec2(packUint2x32(v.xy), packUint2x32(v.zw)); }

void main() {
  uint group = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
  uint member = gl_SubgroupInvocationID;
  precise vec4 running0 = vec4(float(0));
  for (uint j = 0u; j < turns3; ++j) {
    uint i1 = member * 4u + j * 32u;
    uint i2 = i1 + 1u;
    uint i3 = i1 + 2u;
    uint i4 = i1 + 3u;
    uvec4 v5 = uvec4(lessThan(uvec4(i1, i2, i3, i4), uvec4(bound4)));
    uint i6 = group * stride5 + j * 8u;
    uint i7 = min(i6, last6);
    uvec4 w8 = unpack(own_of_u64vec2_run(inout0, i7));
    precise vec4 v9 = uintBitsToFloat(w8);
    precise vec4 v10 = mix(vec4(float(0)), v9, bvec4(v5));
    precise vec4 v11 = running0 + v10;
    running0 = v11;
  }
  precise float v12 = running0.x + running0.y;
  precise float v13 = v12 + running0.z;
  precise float v14 = v13 + running0.w;
  precise float v15 = subgroupShuffleXor(v14, 1u);
  precise float v16 = v14 + v15;
  precise float v17 = subgroupShuffleXor(v16, 2u);
  precise float v18 = v16 + v17;
  precise float v19 = subgroupShuffleXor(v18, 4u);
  precise float v20 = v18 + v19;
  for (uint j = 0u; j < turns3; ++j) {
    uint i21 = member * 4u + j * 32u;
    uint i22 = i21 + 1u;
    uint i23 = i21 + 2u;
    uint i24 = i21 + 3u;
    uvec4 v25 = uvec4(lessThan(uvec4(i21, i22, i23, i24), uvec4(bound4)));
    uint i26 = group * stride5 + j * 8u;
    uint i27 = min(i26, last6);
    uvec4 w28 = unpack(own_of_u64vec2_run(inout0, i27));
    precise vec4 v29 = uintBitsToFloat(w28);
    precise vec4 v30 = v29 - vec4(v20);
    uint i31 = member + group * stride5 + j * 8u;
    if (v25.x != 0u) Pairs(inout0).at[i31] = pack_pairs(floatBitsToUint(v30));
  }
  uint v32 = uint(member == 0u);
}

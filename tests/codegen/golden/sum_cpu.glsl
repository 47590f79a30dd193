#version 450
// Row: sum
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_EXT_spirv_intrinsics : require
layout(local_size_x = 8) in;
spirv_execution_mode(capabilities = [4466], 4461, 32);  // SignedZeroInfNanPreserve
#define VF_IEEE_DIVIDE_SQRT

layout(push_constant) uniform Parameters {
  uvec2 in0;
  uvec2 out1;
  uint count4;
  uint turns5;
  uint bound6;
  uint last7;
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
layout(buffer_reference, buffer_reference_align = 4) buffer Words { uint at[]; };

void main() {
  uint group = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
  uint member = gl_SubgroupInvocationID;
  precise vec4 running0 = vec4(float(0));
  precise vec4 total1 = vec4(float(0));
  precise vec4 error2 = vec4(float(0));
  for (uint block = 0u; block < turns5; ++block) {
    [[unroll]] for (uint k = 0u; k < 4u; ++k) {
      uint j = block * 4u + k;
      uint i3 = member * 4u + j * 32u;
      uint i4 = i3 + 1u;
      uint i5 = i3 + 2u;
      uint i6 = i3 + 3u;
      uvec4 v7 = uvec4(lessThan(uvec4(i3, i4, i5, i6), uvec4(bound6)));
      uint i8 = j * 8u;
      uint i9 = min(i8, last7);
      uvec4 w10 = unpack(own_of_u64vec2_run(in0, i9));
      precise vec4 v11 = uintBitsToFloat(w10);
      precise vec4 v12 = mix(vec4(float(0)), v11, bvec4(v7));
      precise vec4 v13 = running0 + v12;
      running0 = v13;
    }
    precise vec4 v14 = total1 + running0;
    precise vec4 v15 = v14 - total1;
    precise vec4 v16 = v14 - v15;
    precise vec4 v17 = total1 - v16;
    precise vec4 v18 = running0 - v15;
    precise vec4 v19 = v17 + v18;
    error2 += v19;
    total1 = v14;
    running0 = vec4(float(0));
  }
  precise vec4 v20 = uintBitsToFloat(floatBitsToUint(error2) & 0x7FFFFFFFu);
  uvec4 v21 = uvec4(lessThan(v20, vec4(uintBitsToFloat(0x7F800000u))));
  precise vec4 v22 = total1 + error2;
  precise vec4 v23 = mix(total1, v22, bvec4(v21));
  precise float v24 = v23.x + v23.y;
  precise float v25 = v24 + v23.z;
  precise float v26 = v25 + v23.w;
  precise float v27 = subgroupShuffleXor(v26, 1u);
  precise float v28 = v26 + v27;
  precise float v29 = subgroupShuffleXor(v28, 2u);
  precise float v30 = v28 + v29;
  precise float v31 = subgroupShuffleXor(v30, 4u);
  precise float v32 = v30 + v31;
  uint v33 = uint(member == 0u);
  if (v33 != 0u) Words(out1).at[0u] = floatBitsToUint(v32);
}

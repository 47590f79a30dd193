#version 450
// Row: sum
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
  uvec2 in0;
  uvec2 out1;
  uint zero4;
  uint vectors5;
  uint bound6;
  uint stride7;
  uint offset8;
  uint offset9;
  uint offset10;
  uint last11;
  uint offset12;
  uint offset13;
  uint offset14;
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
  uint group = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
  uint member = gl_LocalInvocationIndex;
  precise vec4 running0 = vec4(uintBitsToFloat(zero4));
  precise vec4 total1 = vec4(uintBitsToFloat(zero4));
  precise vec4 error2 = vec4(uintBitsToFloat(zero4));
  uint next3 = 0u;
  do {
    do {
      uint j = next3++;
      uint i4 = gl_SubgroupInvocationID + group * stride7 + j * 32u;
      uint i5 = i4 + offset8;
      uint i6 = i4 + offset9;
      uint i7 = i4 + offset10;
      uvec4 v8 = uvec4(lessThan(uvec4(i4, i5, i6, i7), uvec4(bound6)));
      uint i9 = group * stride7 + j * 32u;
      uint i10 = min(i9, last11);
      uint w11 = own_of_Words(Words(packUint2x32(in0) + uint64_t(i10) * 4u), 1u);
      uint i12 = i9 + offset12;
      uint i13 = min(i12, last11);
      uint w14 = own_of_Words(Words(packUint2x32(in0) + uint64_t(i13) * 4u), 1u);
      uint i15 = i9 + offset13;
      uint i16 = min(i15, last11);
      uint w17 = own_of_Words(Words(packUint2x32(in0) + uint64_t(i16) * 4u), 1u);
      uint i18 = i9 + offset14;
      uint i19 = min(i18, last11);
      uint w20 = own_of_Words(Words(packUint2x32(in0) + uint64_t(i19) * 4u), 1u);
      precise vec4 v21 = uintBitsToFloat(uvec4(w11, w14, w17, w20));
      precise vec4 v22 = mix(vec4(uintBitsToFloat(zero4)), v21, bvec4(v8));
      precise vec4 v23 = running0 + v22;
      running0 = v23;
    } while (next3 % 16u != 0u);
    precise vec4 v24 = total1 + running0;
    precise vec4 v25 = v24 - total1;
    precise vec4 v26 = v24 - v25;
    precise vec4 v27 = total1 - v26;
    precise vec4 v28 = running0 - v25;
    precise vec4 v29 = v27 + v28;
    error2 += v29;
    total1 = v24;
    running0 = vec4(uintBitsToFloat(zero4));
  } while (next3 < vectors5);
  precise vec4 v30 = uintBitsToFloat(floatBitsToUint(error2) & 0x7FFFFFFFu);
  uvec4 v31 = uvec4(lessThan(v30, vec4(uintBitsToFloat(0x7F800000u))));
  precise vec4 v32 = total1 + error2;
  precise vec4 v33 = mix(total1, v32, bvec4(v31));
  precise float v34 = v33.x + v33.y;
  precise float v35 = v34 + v33.z;
  precise float v36 = v35 + v33.w;
  precise float v37 = subgroupShuffleXor(v36, 1u);
  precise float v38 = v36 + v37;
  precise float v39 = subgroupShuffleXor(v38, 2u);
  precise float v40 = v38 + v39;
  precise float v41 = subgroupShuffleXor(v40, 4u);
  precise float v42 = v40 + v41;
  uvec4 w43 = floatBitsToUint(vec4(v42));
  if (uint(member == 0u) != 0u) Words(out1).at[group] = w43.x;
}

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
  uint first_group4;
  uint zero5;
  uint vectors6;
  uint bound7;
  uint stride8;
  uint offset9;
  uint offset10;
  uint offset11;
  uint last12;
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
  uint group = first_group4 + gl_WorkGroupID.x;
  uint member = gl_SubgroupInvocationID;
  precise vec4 running0 = vec4(uintBitsToFloat(uint(zero5)));
  precise vec4 total1 = vec4(uintBitsToFloat(uint(zero5)));
  precise vec4 error2 = vec4(uintBitsToFloat(uint(zero5)));
  uint next3 = 0u;
  do {
    do {
      uint j = next3++;
      uint i4 = gl_SubgroupInvocationID + group * stride8 + j * 32u;
      uint i5 = i4 + offset9;
      uint i6 = i4 + offset10;
      uint i7 = i4 + offset11;
      uvec4 v8 = uvec4(lessThan(uvec4(i4, i5, i6, i7), uvec4(bound7)));
      uint i9 = group * stride8 + j * 32u;
      uint i10 = min(i9, last12);
      uint w11 = own_of_Words(Words(packUint2x32(in0) + uint64_t(i10) * 4u), 1u);
      uint w12 = own_of_Words(Words(packUint2x32(in0) + uint64_t(i10) * 4u + 32u), 1u);
      uint w13 = own_of_Words(Words(packUint2x32(in0) + uint64_t(i10) * 4u + 64u), 1u);
      uint w14 = own_of_Words(Words(packUint2x32(in0) + uint64_t(i10) * 4u + 96u), 1u);
      precise vec4 v15 = uintBitsToFloat(uvec4(w11, w12, w13, w14));
      precise vec4 v16 = mix(vec4(uintBitsToFloat(uint(zero5))), v15, bvec4(v8));
      precise vec4 v17 = running0 + v16;
      running0 = v17;
    } while (next3 % 16u != 0u);
    precise vec4 v18 = total1 + running0;
    precise vec4 v19 = v18 - total1;
    precise vec4 v20 = v18 - v19;
    precise vec4 v21 = total1 - v20;
    precise vec4 v22 = running0 - v19;
    precise vec4 v23 = v21 + v22;
    error2 += v23;
    total1 = v18;
    running0 = vec4(uintBitsToFloat(uint(zero5)));
  } while (next3 < vectors6);
  precise vec4 v24 = uintBitsToFloat(floatBitsToUint(error2) & 0x7FFFFFFFu);
  uvec4 v25 = uvec4(lessThan(v24, vec4(uintBitsToFloat(0x7F800000u))));
  precise vec4 v26 = total1 + error2;
  precise vec4 v27 = mix(total1, v26, bvec4(v25));
  precise float v28 = v27.x + v27.y;
  precise float v29 = v28 + v27.z;
  precise float v30 = v29 + v27.w;
  precise float v31 = subgroupShuffleXor(v30, 1u);
  precise float v32 = v30 + v31;
  precise float v33 = subgroupShuffleXor(v32, 2u);
  precise float v34 = v32 + v33;
  precise float v35 = subgroupShuffleXor(v34, 4u);
  precise float v36 = v34 + v35;
  uvec4 w37 = floatBitsToUint(vec4(v36));
  if (uint(member == 0u) != 0u) Words(out1).at[group] = w37.x;
}

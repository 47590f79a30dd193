#version 450
// Row: sum, subtract
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_EXT_spirv_intrinsics : require
layout(local_size_x = 256) in;
spirv_execution_mode(capabilities = [4466], 4461, 32);  // SignedZeroInfNanPreserve

layout(push_constant) uniform Parameters {
  uint count0;
  uint zero1;
  uint vectors2;
  uint bound3;
  uint stride4;
  uint last5;
};

layout(binding = 0) buffer Vectors0 { uvec4 inout0_uvec4[]; };

void main() {
  uint group = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
  uint member = gl_LocalInvocationIndex % 32u;
  uint team = group * 8u + gl_LocalInvocationIndex / 32u;
  uint slot = min(team, count0 - 1u);
  uint v0 = uint(team < count0);
  precise vec4 running1 = vec4(uintBitsToFloat(zero1));
  uint next2 = 0u;
  do {
    uint j = next2++;
    uint i3 = member * 4u + j * 128u;
    uint i4 = i3 + 1u;
    uint i5 = i3 + 2u;
    uint i6 = i3 + 3u;
    uvec4 v7 = uvec4(lessThan(uvec4(i3, i4, i5, i6), uvec4(bound3)));
    uint i8 = member + slot * stride4 + j * 32u;
    uint i9 = min(i8, last5);
    uvec4 w10 = inout0_uvec4[i9];
    precise vec4 v11 = uintBitsToFloat(w10);
    precise vec4 v12 = mix(vec4(uintBitsToFloat(zero1)), v11, bvec4(v7));
    precise vec4 v13 = running1 + v12;
    running1 = v13;
  } while (next2 < vectors2);
  precise float v14 = running1.x + running1.y;
  precise float v15 = v14 + running1.z;
  precise float v16 = v15 + running1.w;
  precise float v17 = subgroupShuffleXor(v16, 1u);
  precise float v18 = v16 + v17;
  precise float v19 = subgroupShuffleXor(v18, 2u);
  precise float v20 = v18 + v19;
  precise float v21 = subgroupShuffleXor(v20, 4u);
  precise float v22 = v20 + v21;
  precise float v23 = subgroupShuffleXor(v22, 8u);
  precise float v24 = v22 + v23;
  precise float v25 = subgroupShuffleXor(v24, 16u);
  precise float v26 = v24 + v25;
  uint next27 = 0u;
  do {
    uint j = next27++;
    uint i28 = member * 4u + j * 128u;
    uint i29 = i28 + 1u;
    uint i30 = i28 + 2u;
    uint i31 = i28 + 3u;
    uvec4 v32 = uvec4(lessThan(uvec4(i28, i29, i30, i31), uvec4(bound3)));
    uvec4 v33 = uvec4(v0) & v32;
    uint i34 = member + slot * stride4 + j * 32u;
    uint i35 = min(i34, last5);
    uvec4 w36 = inout0_uvec4[i35];
    precise vec4 v37 = uintBitsToFloat(w36);
    precise vec4 v38 = v37 - vec4(v26);
    uvec4 w39 = floatBitsToUint(v38);
    if (v33.x != 0u) inout0_uvec4[i34] = w39;
  } while (next27 < vectors2);
}

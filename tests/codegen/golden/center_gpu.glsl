#version 450
// Row: sum, subtract
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_EXT_spirv_intrinsics : require
layout(local_size_x = 256) in;
spirv_execution_mode(capabilities = [4466], 4461, 32);  // SignedZeroInfNanPreserve

layout(push_constant) uniform Parameters {
  uint count0;
  uint turns1;
  uint bound2;
  uint stride3;
  uint last4;
};

layout(binding = 0) buffer Vectors0 { uvec4 inout0_uvec4[]; };

void main() {
  uint group = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
  uint member = gl_LocalInvocationIndex % 32u;
  uint team = group * 8u + gl_LocalInvocationIndex / 32u;
  uint slot = min(team, count0 - 1u);
  uint v0 = uint(team < count0);
  precise vec4 running1 = vec4(float(0));
  for (uint j = 0u; j < turns1; ++j) {
    uint i2 = member * 4u + j * 128u;
    uint i3 = i2 + 1u;
    uint i4 = i2 + 2u;
    uint i5 = i2 + 3u;
    uvec4 v6 = uvec4(lessThan(uvec4(i2, i3, i4, i5), uvec4(bound2)));
    uint i7 = member + slot * stride3 + j * 32u;
    uint i8 = min(i7, last4);
    uvec4 w9 = inout0_uvec4[i8];
    precise vec4 v10 = uintBitsToFloat(w9);
    precise vec4 v11 = mix(vec4(float(0)), v10, bvec4(v6));
    precise vec4 v12 = running1 + v11;
    running1 = v12;
  }
  precise float v13 = running1.x + running1.y;
  precise float v14 = v13 + running1.z;
  precise float v15 = v14 + running1.w;
  precise float v16 = subgroupShuffleXor(v15, 1u);
  precise float v17 = v15 + v16;
  precise float v18 = subgroupShuffleXor(v17, 2u);
  precise float v19 = v17 + v18;
  precise float v20 = subgroupShuffleXor(v19, 4u);
  precise float v21 = v19 + v20;
  precise float v22 = subgroupShuffleXor(v21, 8u);
  precise float v23 = v21 + v22;
  precise float v24 = subgroupShuffleXor(v23, 16u);
  precise float v25 = v23 + v24;
  for (uint j = 0u; j < turns1; ++j) {
    uint i26 = member * 4u + j * 128u;
    uint i27 = i26 + 1u;
    uint i28 = i26 + 2u;
    uint i29 = i26 + 3u;
    uvec4 v30 = uvec4(lessThan(uvec4(i26, i27, i28, i29), uvec4(bound2)));
    uvec4 v31 = uvec4(v0) & v30;
    uint i32 = member + slot * stride3 + j * 32u;
    uint i33 = min(i32, last4);
    uvec4 w34 = inout0_uvec4[i33];
    precise vec4 v35 = uintBitsToFloat(w34);
    precise vec4 v36 = v35 - vec4(v25);
    if (v31.x != 0u) inout0_uvec4[i32] = floatBitsToUint(v36);
  }
  uint v37 = uint(member == 0u);
  uint v38 = v0 & v37;
}

#version 450
// Row: sum
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_EXT_spirv_intrinsics : require
layout(local_size_x = 256) in;
spirv_execution_mode(capabilities = [4466], 4461, 32);  // SignedZeroInfNanPreserve

layout(push_constant) uniform Parameters {
  uint count0;
  uint turns1;
  uint bound2;
  uint last3;
};

layout(binding = 0) readonly buffer Vectors0 { uvec4 in0_uvec4[]; };
shared float exchange_float[256];
layout(binding = 1) buffer Words1 { uint out1_uint[]; };

void main() {
  uint group = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
  uint member = gl_LocalInvocationIndex;
  precise vec4 running0 = vec4(float(0));
  for (uint j = 0u; j < turns1; ++j) {
    uint i1 = member * 4u + j * 1024u;
    uint i2 = i1 + 1u;
    uint i3 = i1 + 2u;
    uint i4 = i1 + 3u;
    uvec4 v5 = uvec4(lessThan(uvec4(i1, i2, i3, i4), uvec4(bound2)));
    uint i6 = member + j * 256u;
    uint i7 = min(i6, last3);
    uvec4 w8 = in0_uvec4[i7];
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
  precise float v21 = subgroupShuffleXor(v20, 8u);
  precise float v22 = v20 + v21;
  precise float v23 = subgroupShuffleXor(v22, 16u);
  precise float v24 = v22 + v23;
  exchange_float[gl_LocalInvocationIndex] = v24;
  barrier();
  float v25 = exchange_float[gl_LocalInvocationIndex ^ 32u];
  barrier();
  precise float v26 = v24 + v25;
  exchange_float[gl_LocalInvocationIndex] = v26;
  barrier();
  float v27 = exchange_float[gl_LocalInvocationIndex ^ 64u];
  barrier();
  precise float v28 = v26 + v27;
  exchange_float[gl_LocalInvocationIndex] = v28;
  barrier();
  float v29 = exchange_float[gl_LocalInvocationIndex ^ 128u];
  barrier();
  precise float v30 = v28 + v29;
  uint v31 = uint(member == 0u);
  if (v31 != 0u) out1_uint[0u] = floatBitsToUint(v30);
}

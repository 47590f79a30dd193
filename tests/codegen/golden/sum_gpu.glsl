#version 450
// Row: sum
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_EXT_spirv_intrinsics : require
layout(local_size_x = 256) in;
spirv_execution_mode(capabilities = [4466], 4461, 32);  // SignedZeroInfNanPreserve

layout(push_constant) uniform Parameters {
  uint first_group0;
  uint zero1;
  uint vectors2;
  uint bound3;
  uint last4;
};

layout(binding = 0) readonly buffer Vectors0 { uvec4 in0_uvec4[]; };
shared float exchange_float[256];
layout(binding = 1) buffer Words1 { uint out1_uint[]; };

void main() {
  uint group = first_group0 + gl_WorkGroupID.x;
  uint member = gl_LocalInvocationIndex;
  precise vec4 running0 = vec4(uintBitsToFloat(uint(zero1)));
  precise vec4 total1 = vec4(uintBitsToFloat(uint(zero1)));
  precise vec4 error2 = vec4(uintBitsToFloat(uint(zero1)));
  uint next3 = 0u;
  do {
    do {
      uint j = next3++;
      uint i4 = member * 4u + j * 1024u;
      uint i5 = i4 + 1u;
      uint i6 = i4 + 2u;
      uint i7 = i4 + 3u;
      uvec4 v8 = uvec4(lessThan(uvec4(i4, i5, i6, i7), uvec4(bound3)));
      uint i9 = member + j * 256u;
      uint i10 = min(i9, last4);
      uvec4 w11 = in0_uvec4[i10];
      precise vec4 v12 = uintBitsToFloat(w11);
      precise vec4 v13 = mix(vec4(uintBitsToFloat(uint(zero1))), v12, bvec4(v8));
      precise vec4 v14 = running0 + v13;
      running0 = v14;
    } while (next3 % 16u != 0u);
    precise vec4 v15 = total1 + running0;
    precise vec4 v16 = v15 - total1;
    precise vec4 v17 = v15 - v16;
    precise vec4 v18 = total1 - v17;
    precise vec4 v19 = running0 - v16;
    precise vec4 v20 = v18 + v19;
    error2 += v20;
    total1 = v15;
    running0 = vec4(uintBitsToFloat(uint(zero1)));
  } while (next3 < vectors2);
  precise vec4 v21 = uintBitsToFloat(floatBitsToUint(error2) & 0x7FFFFFFFu);
  uvec4 v22 = uvec4(lessThan(v21, vec4(uintBitsToFloat(0x7F800000u))));
  precise vec4 v23 = total1 + error2;
  precise vec4 v24 = mix(total1, v23, bvec4(v22));
  precise float v25 = v24.x + v24.y;
  precise float v26 = v25 + v24.z;
  precise float v27 = v26 + v24.w;
  precise float v28 = subgroupShuffleXor(v27, 1u);
  precise float v29 = v27 + v28;
  precise float v30 = subgroupShuffleXor(v29, 2u);
  precise float v31 = v29 + v30;
  precise float v32 = subgroupShuffleXor(v31, 4u);
  precise float v33 = v31 + v32;
  precise float v34 = subgroupShuffleXor(v33, 8u);
  precise float v35 = v33 + v34;
  precise float v36 = subgroupShuffleXor(v35, 16u);
  precise float v37 = v35 + v36;
  exchange_float[gl_LocalInvocationIndex] = v37;
  barrier();
  float v38 = exchange_float[gl_LocalInvocationIndex ^ 32u];
  barrier();
  precise float v39 = v37 + v38;
  exchange_float[gl_LocalInvocationIndex] = v39;
  barrier();
  float v40 = exchange_float[gl_LocalInvocationIndex ^ 64u];
  barrier();
  precise float v41 = v39 + v40;
  exchange_float[gl_LocalInvocationIndex] = v41;
  barrier();
  float v42 = exchange_float[gl_LocalInvocationIndex ^ 128u];
  barrier();
  precise float v43 = v41 + v42;
  uvec4 w44 = floatBitsToUint(vec4(v43));
  if (uint(member == 0u) != 0u) out1_uint[0u] = w44.x;
}

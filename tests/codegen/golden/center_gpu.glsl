#version 450
// Row: sum, subtract
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_EXT_spirv_intrinsics : require
layout(local_size_x = 256) in;
spirv_execution_mode(capabilities = [4466], 4461, 32);  // SignedZeroInfNanPreserve

layout(push_constant) uniform Parameters {
  uint first_group0;
  uint count1;
  uint zero2;
  uint vectors3;
  uint bound4;
  uint stride5;
  uint last6;
};

layout(binding = 0) buffer Words0 { uint inout0_uint[]; };

void main() {
  uint group = first_group0 + gl_WorkGroupID.x;
  uint member = gl_LocalInvocationIndex % 32u;
  uint team = group * 8u + gl_LocalInvocationIndex / 32u;
  uint slot = min(team, count1 - 1u);
  uint v0 = uint(team < count1);
  precise vec4 running1 = vec4(uintBitsToFloat(uint(zero2)));
  uint next2 = 0u;
  do {
    uint j = next2++;
    uint i3 = member * 4u + j * 128u;
    uint i4 = i3 + 1u;
    uint i5 = i3 + 2u;
    uint i6 = i3 + 3u;
    uvec4 v7 = uvec4(lessThan(uvec4(i3, i4, i5, i6), uvec4(bound4)));
    uint i8 = member * 4u + slot * stride5 + j * 128u;
    uint i9 = min(i8, last6);
    uint w10 = inout0_uint[i9];
    uint i11 = i8 + 1u;
    uint i12 = min(i11, last6);
    uint w13 = inout0_uint[i12];
    uint i14 = i8 + 2u;
    uint i15 = min(i14, last6);
    uint w16 = inout0_uint[i15];
    uint i17 = i8 + 3u;
    uint i18 = min(i17, last6);
    uint w19 = inout0_uint[i18];
    precise vec4 v20 = uintBitsToFloat(uvec4(w10, w13, w16, w19));
    precise vec4 v21 = mix(vec4(uintBitsToFloat(uint(zero2))), v20, bvec4(v7));
    precise vec4 v22 = running1 + v21;
    running1 = v22;
  } while (next2 < vectors3);
  precise float v23 = running1.x + running1.y;
  precise float v24 = v23 + running1.z;
  precise float v25 = v24 + running1.w;
  precise float v26 = subgroupShuffleXor(v25, 1u);
  precise float v27 = v25 + v26;
  precise float v28 = subgroupShuffleXor(v27, 2u);
  precise float v29 = v27 + v28;
  precise float v30 = subgroupShuffleXor(v29, 4u);
  precise float v31 = v29 + v30;
  precise float v32 = subgroupShuffleXor(v31, 8u);
  precise float v33 = v31 + v32;
  precise float v34 = subgroupShuffleXor(v33, 16u);
  precise float v35 = v33 + v34;
  uint next36 = 0u;
  do {
    uint j = next36++;
    uint i37 = member * 4u + j * 128u;
    uint i38 = i37 + 1u;
    uint i39 = i37 + 2u;
    uint i40 = i37 + 3u;
    uvec4 v41 = uvec4(lessThan(uvec4(i37, i38, i39, i40), uvec4(bound4)));
    uvec4 v42 = uvec4(v0) & v41;
    uint i43 = member * 4u + slot * stride5 + j * 128u;
    uint i44 = min(i43, last6);
    uint w45 = inout0_uint[i44];
    uint i46 = i43 + 1u;
    uint i47 = min(i46, last6);
    uint w48 = inout0_uint[i47];
    uint i49 = i43 + 2u;
    uint i50 = min(i49, last6);
    uint w51 = inout0_uint[i50];
    uint i52 = i43 + 3u;
    uint i53 = min(i52, last6);
    uint w54 = inout0_uint[i53];
    precise vec4 v55 = uintBitsToFloat(uvec4(w45, w48, w51, w54));
    precise vec4 v56 = v55 - vec4(v35);
    uvec4 w57 = floatBitsToUint(v56);
    if (v42.x != 0u) inout0_uint[i43] = w57.x;
    if (v42.y != 0u) inout0_uint[i46] = w57.y;
    if (v42.z != 0u) inout0_uint[i49] = w57.z;
    if (v42.w != 0u) inout0_uint[i52] = w57.w;
  } while (next36 < vectors3);
}

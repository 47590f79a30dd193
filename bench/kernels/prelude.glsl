// Precedes every hand-written kernel. They are tuned for lavapipe, where a subgroup is one vector of eight lanes,
// and bake in their sizes. Its `/` and `sqrt` are correctly rounded, so they need no library function.
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_shuffle : require

layout(push_constant) uniform Parameters { uint64_t addresses[BUFFERS]; };
layout(buffer_reference, buffer_reference_align = 4) buffer Floats { float at[]; };
layout(buffer_reference, buffer_reference_align = 8) buffer Pairs { uint64_t at[]; };

#define LANE gl_SubgroupInvocationID
// Unlike gl_GlobalInvocationID / 8, the compiler knows this to be the same in every lane.
#define SUBGROUP (gl_WorkGroupID.x * (gl_WorkGroupSize.x / 8u) + gl_SubgroupID)
#define EACH(f, v) vec4(f(v.x), f(v.y), f(v.z), f(v.w))

uint64_t address(int tensor, uint element) { return addresses[tensor] + uint64_t(element) * 4ul; }
vec2 unpack(uint64_t pair) { return uintBitsToFloat(unpackUint2x32(pair)); }
uint64_t pack(vec2 pair) { return packUint2x32(floatBitsToUint(pair)); }

// lavapipe gathers wherever lanes' addresses differ. So in these loads every lane reads every element, from a
// `first` that all share, and keeps its own: LLVM folds that into plain vector loads. Stores cannot be helped, but
// 64-bit ones halve their number.
//
// lavapipe makes such loads even when no lane is active, and runs the body of a `for` or `while` once more after its
// test fails. So a loop around them must be unrolled or test at the bottom, or it reads past the tensor.

// Lane l gets two elements from first + 2 l.
vec2 load2(int tensor, uint first) {
  Pairs source = Pairs(address(tensor, first));
  uint64_t mine = source.at[0];
  [[unroll]] for (uint l = 1u; l < 8u; ++l) mine = mix(mine, source.at[l], LANE == l);
  return unpack(mine);
}
void store2(int tensor, uint first, vec2 value) { Pairs(address(tensor, first)).at[LANE] = pack(value); }

// 32 elements, in the order that is cheapest to store.
vec4 load4(int tensor, uint first) { return vec4(load2(tensor, first), load2(tensor, first + 16u)); }
void store4(int tensor, uint first, vec4 value) {
  store2(tensor, first, value.xy);
  store2(tensor, first + 16u, value.zw);
}

// 32 elements, in the order that is cheapest to load.
vec4 load4_strided(int tensor, uint first) {
  Floats source = Floats(address(tensor, first));
  vec4 mine = vec4(0.0);
  [[unroll]] for (uint l = 0u; l < 8u; ++l) {
    vec4 theirs = vec4(source.at[l], source.at[8u + l], source.at[16u + l], source.at[24u + l]);
    mine = mix(mine, theirs, bvec4(l == 0u || LANE == l));
  }
  return mine;
}
void store4_strided(int tensor, uint first, vec4 value) {
  Floats target = Floats(address(tensor, first));
  [[unroll]] for (uint c = 0u; c < 4u; ++c) target.at[8u * c + LANE] = value[c];
}

float total(vec4 v) { return subgroupAdd((v.x + v.y) + (v.z + v.w)); }

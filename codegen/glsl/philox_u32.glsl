// One round. `state` holds the two words and the key.
uvec3 vf_philox_u32_round(uvec3 state) {
  uint high, low;
  umulExtended(state.x, 0xd256d193u, high, low);
  return uvec3(high ^ state.y ^ state.z, low, state.z + 0x9e3779b9u);
}

uvec3 vf_philox_u32_five_rounds(uvec3 state) {
  state = vf_philox_u32_round(vf_philox_u32_round(vf_philox_u32_round(state)));
  return vf_philox_u32_round(vf_philox_u32_round(state));
}

// The first word of Philox2x32-10 (Salmon et al., 2011).
uint vf_philox_u32(uint counter_low, uint key, uint counter_high) {
  return vf_philox_u32_five_rounds(vf_philox_u32_five_rounds(uvec3(counter_low, counter_high, key))).x;
}

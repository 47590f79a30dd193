// Three steps of square-and-multiply. `state` holds the product so far and the current square.
uvec2 vf_pow_u32_steps(uvec2 state, uint bits) {
  state = uvec2(state.x * mix(1u, state.y, (bits & 1u) != 0u), state.y * state.y);
  state = uvec2(state.x * mix(1u, state.y, (bits & 2u) != 0u), state.y * state.y);
  return uvec2(state.x * mix(1u, state.y, (bits & 4u) != 0u), state.y * state.y);
}

// x^n modulo 2^32, with no loop. Nine steps leave (x^512)^h. An even x makes that 0. An odd one has x^512 = 1 + t
// with t a multiple of 2^11, so the binomial series ends after t^2.
uint vf_pow_u32(uint x, uint n) {
  uvec2 state = vf_pow_u32_steps(vf_pow_u32_steps(vf_pow_u32_steps(uvec2(1u, x), n), n >> 3), n >> 6);
  uint h = n >> 9;
  uint t = state.y - 1u;
  uint odd_power = 1u + t * (h + t * ((h * (h - 1u)) >> 1));
  return state.x * mix(odd_power, uint(h == 0u), (x & 1u) == 0u);
}

uint vf_floor_divide_u32(uint x, uint y) { return mix(x / max(y, 1u), 0u, y == 0u); }

uint vf_floor_divide_u32(uint x, uint y) { return mix(x / max(y, uint(1)), uint(0), y == 0u); }

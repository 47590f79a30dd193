uint64_t vf_floor_divide_u64(uint64_t x, uint64_t y) { return mix(x / max(y, uint64_t(1)), uint64_t(0), y == 0u); }

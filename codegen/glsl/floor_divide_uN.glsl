uintN vf_floor_divide_uN(uintN x, uintN y) { return mix(x / max(y, uintN(1)), uintN(0), y == 0u); }

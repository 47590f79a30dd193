// Python's %: the result has the sign of y.
int64_t vf_remainder_i64(int64_t x, int64_t y) { return mix(x - vf_floor_divide_i64(x, y) * y, int64_t(0), y == 0); }

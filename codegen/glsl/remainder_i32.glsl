// Python's %: the result has the sign of y.
int vf_remainder_i32(int x, int y) { return mix(x - vf_floor_divide_i32(x, y) * y, int(0), y == 0); }

// Python's %: the result has the sign of y.
intN vf_remainder_iN(intN x, intN y) { return mix(x - vf_floor_divide_iN(x, y) * y, intN(0), y == 0); }

double vf_nan_f64() { return int64BitsToDouble(0x7ff0000000000000l | 0x7ff0000000000000l >> 1); }

double vf_infinity_f64() { return int64BitsToDouble(0x7ff0000000000000l); }

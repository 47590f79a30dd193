floatN vf_atan_fN(floatN x) { return vf_atan2_fN(x, 1.0); }

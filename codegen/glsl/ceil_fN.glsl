floatN vf_ceil_fN(floatN x) { return vf_whole_fN(x, ceil(x)); }

floatN vf_floor_fN(floatN x) { return vf_whole_fN(x, floor(x)); }

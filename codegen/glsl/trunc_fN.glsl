floatN vf_trunc_fN(floatN x) { return vf_whole_fN(x, floor(vf_abs_fN(x))); }

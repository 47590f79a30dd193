// The built-in need not be exact at 4, nor know zero and infinity.
floatN vf_rsqrt_fN(floatN x) { return vf_divide_fN(1.0, vf_sqrt_fN(x)); }

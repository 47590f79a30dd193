floatN vf_cos_fN(floatN x) { return mix(vf_nan_fN(), vf_sin_cos_fN(x).y, vf_isfinite_fN(x)); }

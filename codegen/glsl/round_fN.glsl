floatN vf_round_fN(floatN x) { return vf_whole_fN(x, roundEven(x)); }

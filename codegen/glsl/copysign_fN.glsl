floatN vf_copysign_fN(floatN x, floatN sign_source) {
  return intBitsToFloatN(vf_magnitude_fN(x) | (floatNBitsToInt(sign_source) & ~INT_MAX));
}

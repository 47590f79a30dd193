// -x if `wanted`, with the sign of a zero changed too.
floatN vf_negate_fN(floatN x, bool wanted) {
  return intBitsToFloatN(floatNBitsToInt(x) ^ mix(intN(0), ~INT_MAX, wanted));
}

// The significant bits of a normal number, as an integer.
intN vf_significand_fN(floatN x) {
  const intN one = intN(1) << FRACTION;
  return (floatNBitsToInt(x) & (one - 1)) | one;
}

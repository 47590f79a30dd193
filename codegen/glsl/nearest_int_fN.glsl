// The nearest integer, for |x| < 2^(FRACTION - 1). Adding a large constant leaves it in the low bits. A conversion
// would be several times slower on lavapipe.
intN vf_nearest_int_fN(floatN x) {
  const floatN large = 1.5 * floatN(intN(1) << FRACTION);
  precise floatN shifted = x + large;
  return floatNBitsToInt(shifted) - floatNBitsToInt(large);
}

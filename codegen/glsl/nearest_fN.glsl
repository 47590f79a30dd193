// The nearest whole number, with ties to even, for |x| < 2^(FRACTION - 1): the sum has no room for a fraction.
floatN vf_nearest_fN(floatN x) {
  const floatN large = 1.5 * floatN(intN(1) << FRACTION);
  precise floatN whole = (x + large) - large;
  return whole;
}

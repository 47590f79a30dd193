// As vf_nearest_fN, but on the magnitude, which doubles the range.
floatN vf_round_fN(floatN x) {
  const floatN large = floatN(intN(1) << FRACTION);
  precise floatN whole = (vf_abs_fN(x) + large) - large;
  return vf_whole_fN(x, whole);
}

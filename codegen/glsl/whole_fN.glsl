// Completes a rounding of x, which may have lost its sign and need not pass infinity or NaN. A float with no fraction
// bits is whole already.
floatN vf_whole_fN(floatN x, floatN rounded) {
  return mix(x, vf_copysign_fN(rounded, x), vf_below_fN(x, vf_power_of_two_fN(FRACTION)));
}

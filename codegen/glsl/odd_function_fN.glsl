// Completes an odd function of slope 1 at 0, given its value at |x|. NaN passes through, and so does an argument too
// small to change, for which intermediate results may have underflowed.
floatN vf_odd_function_fN(floatN x, floatN value) {
  return mix(vf_copysign_fN(value, x), x, vf_below_fN(x, vf_power_of_two_fN(-30)) || vf_isnan_fN(x));
}

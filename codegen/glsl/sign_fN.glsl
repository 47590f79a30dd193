floatN vf_sign_fN(floatN x) {
  return mix(mix(vf_copysign_fN(1.0, x), floatN(0), vf_magnitude_fN(x) == 0), x, vf_isnan_fN(x));
}

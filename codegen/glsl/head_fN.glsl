// The leading half of the bits of x: 12 or 26. The product of a head with another, or with what another leaves, is
// exact. This is how the library gets extra precision, since `fma` may round twice.
floatN vf_head_fN(floatN x) { return intBitsToFloatN(floatNBitsToInt(x) & (intN(-1) << (FRACTION / 2 + 1))); }

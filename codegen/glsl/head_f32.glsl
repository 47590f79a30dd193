// The leading half of the bits of x: 12 or 26. The product of a head with another, or with what another leaves, is
// exact. This is how the library gets extra precision, since `fma` may round twice.
float vf_head_f32(float x) { return intBitsToFloat(floatBitsToInt(x) & (int(-1) << (23 / 2 + 1))); }

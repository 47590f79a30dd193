// The leading half of the bits of x: 12 or 26. The product of a head with another, or with what another leaves, is
// exact. This is how the library gets extra precision, since `fma` may round twice.
double vf_head_f64(double x) { return int64BitsToDouble(doubleBitsToInt64(x) & (int64_t(-1) << (52 / 2 + 1))); }

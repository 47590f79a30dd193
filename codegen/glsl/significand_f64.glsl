// The significant bits of a normal number, as an integer.
int64_t vf_significand_f64(double x) {
  const int64_t one = int64_t(1) << 52;
  return (doubleBitsToInt64(x) & (one - 1)) | one;
}

// The significant bits of a normal number, as an integer.
int vf_significand_f32(float x) {
  const int one = int(1) << 23;
  return (floatBitsToInt(x) & (one - 1)) | one;
}

// The upper word of the full product.
uint vf_multiply_high_u32(uint x, uint y) {
  uint high, low;
  umulExtended(x, y, high, low);
  return high;
}

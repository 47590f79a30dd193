// The upper word of the full product.
uint64_t vf_multiply_high_u64(uint64_t x, uint64_t y) {
  const uint64_t mask = 0xfffffffful;
  uint64_t inner = (x >> 32) * (y & mask) + ((x & mask) * (y & mask) >> 32);
  uint64_t outer = (x & mask) * (y >> 32) + (inner & mask);
  return (x >> 32) * (y >> 32) + (inner >> 32) + (outer >> 32);
}

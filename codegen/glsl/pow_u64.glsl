// One step of square-and-multiply.
void vf_pow_u64_step(inout uint64_t product, inout uint64_t square, inout uint64_t n) {
  product *= mix(uint64_t(1), square, (uint(n) & 1u) != 0u);
  square *= square;
  n >>= 1;
}

void vf_pow_u64_three_steps(inout uint64_t product, inout uint64_t square, inout uint64_t n) {
  vf_pow_u64_step(product, square, n);
  vf_pow_u64_step(product, square, n);
  vf_pow_u64_step(product, square, n);
}

// x^n, wrapped, with no loop. What k steps leave to do is (x^(2^k))^h. An even x makes that 0. An odd one has
// x^(2^k) = 1 + t with t a multiple of 2^(k + 2), so once t^3 wraps to 0, the binomial series ends after t^2.
uint64_t vf_pow_u64(uint64_t x, uint64_t n) {
  uint64_t product = uint64_t(1);
  uint64_t square = x;
  uint64_t h = n;
  vf_pow_u64_three_steps(product, square, h);
  vf_pow_u64_three_steps(product, square, h);
  vf_pow_u64_three_steps(product, square, h);
#if 64 == 64
  vf_pow_u64_three_steps(product, square, h);
  vf_pow_u64_three_steps(product, square, h);
  vf_pow_u64_three_steps(product, square, h);
  vf_pow_u64_three_steps(product, square, h);
#endif
  uint64_t t = square - 1u;
  uint64_t odd_power = 1u + t * (h + t * ((h * (h - 1u)) >> 1));
  return product * mix(odd_power, uint64_t(h == 0u), (uint(x) & 1u) == 0u);
}

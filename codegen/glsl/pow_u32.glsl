// One step of square-and-multiply.
void vf_pow_u32_step(inout uint product, inout uint square, inout uint n) {
  product *= mix(uint(1), square, (uint(n) & 1u) != 0u);
  square *= square;
  n >>= 1;
}

void vf_pow_u32_three_steps(inout uint product, inout uint square, inout uint n) {
  vf_pow_u32_step(product, square, n);
  vf_pow_u32_step(product, square, n);
  vf_pow_u32_step(product, square, n);
}

// x^n, wrapped, with no loop. What k steps leave to do is (x^(2^k))^h. An even x makes that 0. An odd one has
// x^(2^k) = 1 + t with t a multiple of 2^(k + 2), so once t^3 wraps to 0, the binomial series ends after t^2.
uint vf_pow_u32(uint x, uint n) {
  uint product = uint(1);
  uint square = x;
  uint h = n;
  vf_pow_u32_three_steps(product, square, h);
  vf_pow_u32_three_steps(product, square, h);
  vf_pow_u32_three_steps(product, square, h);
#if 32 == 64
  vf_pow_u32_three_steps(product, square, h);
  vf_pow_u32_three_steps(product, square, h);
  vf_pow_u32_three_steps(product, square, h);
  vf_pow_u32_three_steps(product, square, h);
#endif
  uint t = square - 1u;
  uint odd_power = 1u + t * (h + t * ((h * (h - 1u)) >> 1));
  return product * mix(odd_power, uint(h == 0u), (uint(x) & 1u) == 0u);
}

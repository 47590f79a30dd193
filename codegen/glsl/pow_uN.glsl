// One step of square-and-multiply.
void vf_pow_uN_step(inout uintN product, inout uintN square, inout uintN n) {
  product *= mix(uintN(1), square, (uint(n) & 1u) != 0u);
  square *= square;
  n >>= 1;
}

void vf_pow_uN_three_steps(inout uintN product, inout uintN square, inout uintN n) {
  vf_pow_uN_step(product, square, n);
  vf_pow_uN_step(product, square, n);
  vf_pow_uN_step(product, square, n);
}

// x^n, wrapped, with no loop. What k steps leave to do is (x^(2^k))^h. An even x makes that 0. An odd one has
// x^(2^k) = 1 + t with t a multiple of 2^(k + 2), so once t^3 wraps to 0, the binomial series ends after t^2.
uintN vf_pow_uN(uintN x, uintN n) {
  uintN product = uintN(1);
  uintN square = x;
  uintN h = n;
  vf_pow_uN_three_steps(product, square, h);
  vf_pow_uN_three_steps(product, square, h);
  vf_pow_uN_three_steps(product, square, h);
#if WIDTH == 64
  vf_pow_uN_three_steps(product, square, h);
  vf_pow_uN_three_steps(product, square, h);
  vf_pow_uN_three_steps(product, square, h);
  vf_pow_uN_three_steps(product, square, h);
#endif
  uintN t = square - 1u;
  uintN odd_power = 1u + t * (h + t * ((h * (h - 1u)) >> 1));
  return product * mix(odd_power, uintN(h == 0u), (uint(x) & 1u) == 0u);
}

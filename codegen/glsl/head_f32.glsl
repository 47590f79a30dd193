// The leading 12 bits of x. The product of two such heads, or of what they leave, is exact: this is how the
// library gets extra precision, since `fma` may round twice.
float vf_head_f32(float x) { return uintBitsToFloat(floatBitsToUint(x) & 0xfffff000u); }

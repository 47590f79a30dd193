// The bits of |x|, which order as magnitudes do, with NaN above infinity. The library classifies values by their
// bits, because Vulkan promises nothing about NaN in comparisons or built-in functions.
int64_t vf_magnitude_f64(double x) { return doubleBitsToInt64(x) & 0x7fffffffffffffffl; }

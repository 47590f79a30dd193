// The bits of |x|, which order as magnitudes do, with NaN above infinity. The library classifies values by their
// bits, because Vulkan promises nothing about NaN in comparisons or built-in functions.
int vf_magnitude_f32(float x) { return floatBitsToInt(x) & 0x7fffffff; }

// The bits of |x|, which order as magnitudes do, with NaN above infinity. The library classifies values by their
// bits, because Vulkan promises nothing about NaN in comparisons or built-in functions.
intN vf_magnitude_fN(floatN x) { return floatNBitsToInt(x) & INT_MAX; }

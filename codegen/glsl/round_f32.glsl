// The built-in may lose a zero's sign, and need not pass infinity or NaN. From 2^23 on, every float is whole.
float vf_round_f32(float x) { return mix(vf_copysign_f32(roundEven(x), x), x, vf_magnitude_f32(x) >= 0x4b000000); }

// pi / 2 in four parts. The products of the first three with a whole number under 2^12 are exact.
const vec4 vf_half_pi_f32 = vec4(1.57080078125, -4.470348358154297e-6, 1.5890691429376602e-8, 2.56334407e-12);

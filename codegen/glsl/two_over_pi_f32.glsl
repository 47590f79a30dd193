// The fraction bits of 2 / pi, after 13 zeros.
const uint vf_two_over_pi_f32[7] = {
  0x000517ccu, 0x1b727220u, 0xa94fe13au, 0xbe8fa9a6u, 0xee06db14u, 0xacc9e21cu, 0x820ff28bu};

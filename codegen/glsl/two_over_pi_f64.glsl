// The fraction bits of 2 / pi, after 34 zeros.
const uint64_t vf_two_over_pi_f64[19] = {
  0x0000000028be60dbul, 0x9391054a7f09d5f4ul, 0x7d4d377036d8a566ul, 0x4f10e4107f9458eaul, 0xf7aef1586dc91b8eul,
  0x909374b801924bbaul, 0x827464873f877ac7ul, 0x2c4a69cfba208d7dul, 0x4baed1213a671c09ul, 0xad17df904e64758eul,
  0x60d4ce7d272117e2ul, 0xef7e4a0ec7fe25fful, 0xf7816603fbcbc462ul, 0xd6829b47db4d9fb3ul, 0xc9f2c26dd3d18fd9ul,
  0xa797fa8b5d49eeb1ul, 0xfaf97c5ecf41ce7dul, 0xe294a4ba9afed7ecul, 0x47e357421580cc11ul};

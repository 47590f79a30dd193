// A subgroup turns a 16 x 16 tile in registers, so it uses whole cache lines at once: rows 8 KiB apart evict each
// other. A group covers 128 x 128, which bounds the pages that it touches.
layout(local_size_x = 512) in;
const int A = 0, B = 1, OUT = 2;
const uint SIDE = 2048u;

void main() {
  uint x = gl_WorkGroupID.x % 16u * 128u + gl_SubgroupID % 8u * 16u;
  uint y = gl_WorkGroupID.x / 16u * 128u + gl_SubgroupID / 8u * 16u;
  Pairs source = Pairs(address(B, (x + 2u * LANE) * SIDE + y));
  vec2 tile[16];
  [[unroll]] for (uint column = 0u; column < 2u; ++column) {
    [[unroll]] for (uint row = 0u; row < 16u; row += 2u) {
      vec2 pair = unpack(source.at[(column * SIDE + row) / 2u]);
      tile[row][column] = pair.x;
      tile[row + 1u][column] = pair.y;
    }
  }
  [[unroll]] for (uint row = 0u; row < 16u; ++row) {
    uint i = (y + row) * SIDE + x;
    store2(OUT, i, load2(A, i) + tile[row]);
  }
}

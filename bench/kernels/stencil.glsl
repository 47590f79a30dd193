// A group to a row. Neighbors to the side come from other lanes, except at the two ends of a subgroup's run.
layout(local_size_x = 512) in;
const int X = 0, OUT = 1;
const uint SIDE = 2048u;

float element(uint i) { return Floats(address(X, i)).at[0]; }

void main() {
  uint i = SUBGROUP * 32u;
  bool top = gl_WorkGroupID.x == 0u, bottom = gl_WorkGroupID.x == SIDE - 1u;
  bool first = gl_SubgroupID == 0u, last = gl_SubgroupID == 63u;
  vec4 up = mix(load4(X, top ? i : i - SIDE), vec4(0.0), bvec4(top));
  vec4 down = mix(load4(X, bottom ? i : i + SIDE), vec4(0.0), bvec4(bottom));
  float before = mix(element(first ? i : i - 1u), 0.0, first);
  float after = mix(element(last ? i : i + 32u), 0.0, last);

  vec4 center = load4(X, i);
  vec2 left = subgroupShuffle(center.yw, (LANE + 7u) % 8u);
  vec2 right = subgroupShuffle(center.xz, (LANE + 1u) % 8u);
  left = mix(left, vec2(before, left.x), bvec2(LANE == 0u));
  right = mix(right, vec2(right.y, after), bvec2(LANE == 7u));
  vec4 sides = vec4(left.x, center.x, left.y, center.z) + vec4(center.y, right.x, center.w, right.y);
  store4(OUT, i, up + down + sides - 4.0 * center);
}

layout(local_size_x = 256) in;
const int P = 0, M = 1, V = 2, G = 3;
const float STEP = 0.001 / (1.0 - pow(0.9, 10.0));
const float V_SCALE = 1.0 / (1.0 - pow(0.999, 10.0));

void main() {
  uint i = SUBGROUP * 32u;
  vec4 g = load4(G, i);
  vec4 m = 0.9 * load4(M, i) + 0.1 * g;
  vec4 v = 0.999 * load4(V, i) + 0.001 * g * g;
  store4(P, i, load4(P, i) - STEP * m / (sqrt(v * V_SCALE) + 1e-8));
  store4(M, i, m);
  store4(V, i, v);
}

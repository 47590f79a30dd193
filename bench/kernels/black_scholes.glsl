layout(local_size_x = 256) in;
const int PRICE = 0, STRIKE = 1, YEARS = 2, CALL = 3, PUT = 4;
const float RATE = 0.02, VOLATILITY = 0.3;

float normal_cdf(float d) {
  float k = 1.0 / fma(abs(d), 0.2316419, 1.0);
  float series = k * fma(k, fma(k, fma(k, fma(k, 1.330274429, -1.821255978), 1.781477937), -0.356563782), 0.31938153);
  float tail = 0.3989422804 * vf_exp_f32(-0.5 * d * d) * series;
  return mix(tail, 1.0 - tail, d > 0.0);
}

void main() {
  uint i = SUBGROUP * 32u;
  vec4 price = load4(PRICE, i);
  vec4 strike = load4(STRIKE, i);
  vec4 years = load4(YEARS, i);
  vec4 spread = VOLATILITY * sqrt(years);
  vec4 ratio = price / strike;
  vec4 d1 = (EACH(vf_log_f32, ratio) + (RATE + 0.5 * VOLATILITY * VOLATILITY) * years) / spread;
  vec4 d2 = d1 - spread;
  vec4 decay = -RATE * years;
  vec4 discounted = strike * EACH(vf_exp_f32, decay);
  vec4 call = price * EACH(normal_cdf, d1) - discounted * EACH(normal_cdf, d2);
  store4(CALL, i, call);
  store4(PUT, i, call + (discounted - price));
}

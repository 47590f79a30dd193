// x = 2^e * (1 + f), with e whole and f from -0.25 to 0.5. Gives e and f.
dvec2 vf_log_split_f64(double x) {
  int64_t e = (doubleBitsToInt64(x) - doubleBitsToInt64(double(0.75))) >> 52;
  precise double f = int64BitsToDouble(doubleBitsToInt64(x) - (e << 52)) - 1.0;
  return dvec2(int(e), f);
}

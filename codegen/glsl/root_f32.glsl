// The square root of m in [1, 4). The built-in may be several ULP off. One Newton step on an exact residual repairs
// it, and leaves a correctly rounded root as it is.
float vf_root_f32(float m) {
  float root = sqrt(m);
  float head = vf_head_f32(root);
  precise float tail = root - head;
  precise float residual = ((m - head * head) - (head + head) * tail) - tail * tail;
  // A shade under one half, or the step would round to a tie just below m = 4.
  precise float refined = root + residual * 0.49999994 / root;
  return refined;
}

#include <cmath>

#include "ops/promotion.hpp"
#include "runtime/value.hpp"
#include "vkfuse/vkfuse.hpp"

namespace vkfuse::optim {
namespace {

using namespace detail;

void check_setting(const char* name, const char* setting, double value, double below = inf) {
  if (value >= 0 && value < below) return;
  fail(ErrorCode::InvalidArgument, name, ": ", setting, " is ", value, ", but must be at least 0 and below ",
       below);
}

// One step. It works on copies of the handles, so that a failure changes nothing.
class Update {
 public:
  Update(const char* name, State state) : name_(name), state_(std::move(state)) {}

  /// The moment of this kind for the current parameter, which starts as zeros.
  Tensor& moment(const char* kind, const Tensor& like) {
    const auto [entry, fresh] = state_.moments.try_emplace(cat(kind, "/", *current_));
    if (fresh && state_.steps > 0 && std::string_view(kind) != "velocity")
      refuse("has no ", kind, " moment, although steps have been taken");
    if (fresh) entry->second = zeros_like(like);
    if (entry->second.shape() != like.shape())
      refuse("had the shape ", entry->second.shape(), " in earlier steps");
    // It follows its parameter, as after a checkpoint was loaded onto one device.
    if (entry->second.device() != like.device()) entry->second = to_device(entry->second, like.device());
    return entry->second;
  }

  /// `rule` takes a parameter and its gradient, in 32 bits at least, and returns the new parameter.
  void apply(NamedTensors& parameters, const NamedTensors& gradients, State& state, auto rule) {
    if (parameters.size() != gradients.size()) {
      fail(ErrorCode::InvalidArgument, name_, ": there are ", parameters.size(), " parameters, but ",
           gradients.size(), " gradients");
    }
    NamedTensors updated = parameters;
    for (auto& [key, parameter] : updated) {
      current_ = &key;
      const auto gradient = gradients.find(key);
      const DType dtype = Access::value(name_, parameter).dtype;
      if (gradient == gradients.end()) refuse("has no gradient");
      const Tensor& g = gradient->second;
      if (!is_kind(dtype, kFloat) || g.dtype() != dtype || g.shape() != parameter.shape()) {
        refuse("is ", dtype, parameter.shape(), " and its gradient ", g.dtype(), g.shape(),
               ", but they must be alike, and floats");
      }
      parameter =
          astype(rule(astype(parameter, accumulator_type(dtype)), astype(g, accumulator_type(dtype))), dtype);
    }
    ++state_.steps;
    for (auto& [key, parameter] : parameters) parameter = std::move(updated[key]);
    state = std::move(state_);
  }

 private:
  template <class... Parts>
  [[noreturn]] void refuse(const Parts&... why) const {
    fail(ErrorCode::InvalidArgument, name_, ": the parameter '", *current_, "' ", why...);
  }

  const char* name_;
  State state_;
  const std::string* current_ = nullptr;
};

}  // namespace

void Sgd::step(NamedTensors& parameters, const NamedTensors& gradients) {
  constexpr const char* kName = "Sgd";
  check_setting(kName, "learning_rate", learning_rate);
  check_setting(kName, "momentum", momentum);
  check_setting(kName, "weight_decay", weight_decay);
  Update update(kName, state);
  update.apply(parameters, gradients, state, [&](const Tensor& parameter, Tensor g) {
    if (weight_decay != 0) g += weight_decay * parameter;
    if (momentum != 0) {
      Tensor& velocity = update.moment("velocity", g);
      g = velocity = momentum * velocity + g;
    }
    return parameter - learning_rate * g;
  });
}

void AdamW::step(NamedTensors& parameters, const NamedTensors& gradients) {
  constexpr const char* kName = "AdamW";
  check_setting(kName, "learning_rate", learning_rate);
  check_setting(kName, "beta1", beta1, 1);
  check_setting(kName, "beta2", beta2, 1);
  check_setting(kName, "eps", eps);
  check_setting(kName, "weight_decay", weight_decay);
  const auto count = static_cast<double>(state.steps + 1);
  const double size = learning_rate / (1 - std::pow(beta1, count));
  const double correction = 1 / std::sqrt(1 - std::pow(beta2, count));
  Update update(kName, state);
  update.apply(parameters, gradients, state, [&](const Tensor& parameter, const Tensor& g) {
    Tensor& first = update.moment("first", g);
    Tensor& second = update.moment("second", g);
    first = beta1 * first + (1 - beta1) * g;
    second = beta2 * second + (1 - beta2) * g * g;
    return (1 - (learning_rate * weight_decay)) * parameter -
           size * first / (sqrt(second) * correction + eps);
  });
}

}  // namespace vkfuse::optim

// Gradients, optimizers, checkpoints and, where it is built, MPI.

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/tuple.h>

#include "bindings/python/core/casters.hpp"
#include "vkfuse/distributed.hpp"

namespace vkfuse::python {
namespace {

using Path = const std::filesystem::path&;

struct Closure {
  TensorFunction function;
};

void bind_gradients(nb::module_& m) {
  nb::class_<Closure> closure(m, "Closure");
  define(closure, "__call__",
         [](const Closure& self, const Tensors& arguments) { return self.function(arguments); });
  m.def("vjp", [](nb::object callable, const Tensors& primals) {
    const TensorFunction function = tensor_function(std::move(callable));
    const Call call;
    auto [results, pullback] = vjp(function, primals);
    return std::pair(std::move(results), Closure{std::move(pullback)});
  });
  m.def("value_and_gradients", [](nb::object callable, const Tensors& primals) {
    const TensorFunction function = tensor_function(std::move(callable));
    const Call call;
    return detail::value_and_gradients(function, primals);
  });
  // The rule gets the inputs, the results and their cotangents as one list.
  m.def("custom_vjp", [](nb::object callable, nb::object rule) {
    return Closure{custom_vjp(tensor_function(std::move(callable)),
                              [listed = tensor_function(std::move(rule))](auto... parts) {
                                Tensors all;
                                (all.insert(all.end(), parts.begin(), parts.end()), ...);
                                return listed(all);
                              })};
  });
  m.def("is_differentiated", detail::is_differentiated);
  define(m, "stop_gradient", [](Tensor x) { return stop_gradient(x); });
  define(m, "cross_entropy", [](Tensor logits, Tensor labels) { return nn::cross_entropy(logits, labels); });
  define(m, "dropout",
         [](Tensor x, double p, random::Generator& generator) { return nn::dropout(x, p, {&generator}); });
}

void bind_optimizers(nb::module_& m) {
  using optim::State;
  nb::class_<State>(m, "State", "What an optimizer remembers between steps.")
      .def(nb::init<>())
      .def("__deepcopy__", [](const State& self, nb::handle /*memo*/) { return self; })
      .def_ro("steps", &State::steps)
      .def_ro("moments", &State::moments);
  // These return the new parameters and the new state, and `rebind` then puts them in the place of the old.
  define(m, "sgd",
         [](NamedTensors parameters, const NamedTensors& gradients, State state, double rate, double momentum,
            double decay) {
           optim::Sgd sgd{rate, momentum, decay, std::move(state)};
           sgd.step(parameters, gradients);
           return std::pair(std::move(parameters), std::move(sgd.state));
         });
  define(m, "adamw",
         [](NamedTensors parameters, const NamedTensors& gradients, State state, double rate, double beta1,
            double beta2, double eps, double decay) {
           optim::AdamW adam{rate, beta1, beta2, eps, decay, std::move(state)};
           adam.step(parameters, gradients);
           return std::pair(std::move(parameters), std::move(adam.state));
         });
  m.def("rebind", [](Tensor& handle, const Tensor& value) { handle = value; });
  m.def("save_checkpoint", [](Path file, const NamedTensors& parameters, const State& state,
                              std::pair<std::uint64_t, std::uint64_t> generator) {
    interruptibly([&] { save_checkpoint(file, {parameters, state, {generator.first, generator.second}}); });
  });
  define(m, "load_checkpoint", [](Path file, OptionalDevice device) {
    const auto [parameters, state, generator] = load_checkpoint(file, device_or_default(device));
    return std::tuple(parameters, state, std::pair(generator.seed, generator.draws));
  });
}

#ifdef VKFUSE_DISTRIBUTED
void bind_distributed(nb::module_& m) {
  using namespace distributed;
  m.def("world", [] { return std::tuple(rank(), size(), local_rank()); });
  m.def("open_device",
        [](const std::optional<std::string>& name, std::optional<bool> fusion,
           std::optional<std::uint64_t> budget, const std::optional<std::filesystem::path>& cache,
           const std::optional<std::string>& emulate, std::optional<bool> verify,
           std::optional<bool> autotune) {
          return open_device(device_options(name, fusion, budget, cache, emulate, verify, autotune));
        });
  define(m, "all_reduce", [](Tensor x, int how) { return all_reduce(x, static_cast<Reduce>(how)); });
  define(m, "reduce_scatter", [](Tensor x, int how) { return reduce_scatter(x, static_cast<Reduce>(how)); });
  define(m, "all_gather", [](Tensor x) { return all_gather(x); });
  define(m, "broadcast", [](Tensor x, int root) { return broadcast(x, root); });
  define(m, "average_gradients",
         [](const Tensors& gradients, std::int64_t bytes) { return average_gradients(gradients, {bytes}); });
}
#endif

}  // namespace

void bind_training(nb::module_& module) {
  bind_gradients(module);
  bind_optimizers(module);
#ifdef VKFUSE_DISTRIBUTED
  bind_distributed(module);
#endif
}

}  // namespace vkfuse::python

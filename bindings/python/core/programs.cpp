// What runs whole programs or calls back into Python: evaluation, sequences, custom code, files,
// the profiler and the testing kit.

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/tuple.h>

#include <algorithm>

#include "bindings/python/core/exchange.hpp"
#include "vkfuse/testing.hpp"

namespace vkfuse::python {
namespace {

using Path = const std::filesystem::path&;
using Operands = const std::vector<Operand>&;

std::vector<Parameter> parameters_of(const nb::tuple& examples) {
  std::vector<Parameter> parameters;
  for (const nb::handle example : examples) {
    parameters.push_back(nb::isinstance<Tensor>(example) ? Parameter(nb::cast<Tensor>(example))
                                                         : Parameter::scalar(nb::cast<DType>(example)));
  }
  return parameters;
}

void bind_evaluation(nb::module_& m) {
  define(m, "eval", [](const Tensors& tensors) { eval(tensors); });
  define(m, "warm_up", [](const Tensors& tensors) { warm_up(tensors); });
  define(m, "explain", [](const Tensors& tensors, bool glsl, bool spirv, bool stages, bool graphviz) {
    return explain(tensors, {glsl, spirv, stages, graphviz});
  });
  nb::class_<Profiler>(m, "Profiler")
      .def("__init__",
           [](Profiler* self, OptionalDevice device) {
             interruptibly([&] { new (self) Profiler(device_or_default(device)); });
           })
      .def("stop", [](Profiler& self) {
        const Profile profile = interruptibly([&] { return self.stop(); });
        std::vector<std::tuple<int, std::string, double, double, int, std::int64_t>> events;
        events.reserve(profile.events.size());
        for (const ProfileEvent& e : profile.events)
          events.emplace_back(static_cast<int>(e.phase), e.label, e.start, e.duration, e.thread,
                              e.bytes_moved);
        return std::tuple(events, profile.summary(), profile.trace());
      });
  nb::class_<Sequence> sequence(m, "Sequence");
  sequence.def("__init__",
               [](Sequence* self, nb::object callable, const nb::tuple& examples, OptionalDevice device) {
                 const Sequence::Function function = tensor_function(std::move(callable));
                 const std::vector<Parameter> parameters = parameters_of(examples);
                 const Call call;
                 new (self) Sequence(Sequence::record(function, parameters, {device}));
               });
  define(sequence, "replay", [](const Sequence& self, Operands arguments) {
    return self.replay(std::vector<TensorOrScalar>(arguments.begin(), arguments.end()));
  });
}

// The rule gets lists of (bytes, type, shape), and the push constants.
std::function<void(const ReferenceCall&)> kernel_rule(nb::object rule) {
  if (rule.is_none()) return nullptr;
  return [held = hold(std::move(rule))](const ReferenceCall& call) {
    const Callback callback;
    const auto copies = [](const auto& arrays) {
      nb::list list;
      for (const auto& x : arrays)
        list.append(
            nb::make_tuple(nb::bytearray(x.bytes.data(), x.bytes.size()), x.dtype, to_tuple(x.shape)));
      return list;
    };
    const nb::list outputs = copies(call.outputs);
    const nb::list results(nb::handle(held.get())(copies(call.inputs), outputs, call.push_constants));
    for (std::size_t k = 0; k < call.outputs.size(); ++k)
      host_array(results[k]).copy_to(call.outputs[k].bytes);
  };
}

void bind_custom_code(nb::module_& m) {
  nb::class_<CustomKernel> kernel(m, "CustomKernel");
  kernel.def(
      "__init__",
      [](CustomKernel* self, nb::handle source, const std::string& name, const Integers& size,
         const std::map<std::uint32_t, Number>& constants, nb::object rule) {
        const CustomKernelOptions options{
            name, size, {constants.begin(), constants.end()}, kernel_rule(std::move(rule))};
        if (nb::isinstance<nb::str>(source)) {
          new (self) CustomKernel(CustomKernel::from_glsl(nb::cast<std::string>(source), options));
          return;
        }
        const nb::bytes bytes(source);
        if (bytes.size() % 4 != 0) throw nb::value_error("SPIR-V is a whole number of 4-byte words");
        std::vector<std::uint32_t> words(bytes.size() / 4);
        std::copy_n(bytes.c_str(), bytes.size(), reinterpret_cast<char*>(words.data()));
        new (self) CustomKernel(CustomKernel::from_spirv(words, options));
      },
      nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
  using Output = std::tuple<Integers, DType, std::optional<Tensor>>;
  define(kernel, "launch",
         [](const CustomKernel& self, const Tensors& inputs, const std::vector<Output>& wanted,
            Operands constants, const Integers& groups, const Integers& invocations, OptionalDevice device) {
           std::vector<KernelOutput> outputs;
           for (const auto& [shape, dtype, initial] : wanted)
             outputs.emplace_back(shape, dtype).initial = initial;
           LaunchOptions options{.groups = groups, .invocations = invocations, .device = device};
           using Constant = decltype(options.push_constants)::value_type;
           for (const Operand& x : constants)
             options.push_constants.push_back(x.tensor ? Constant(*x.tensor) : Constant(x.number));
           return self(inputs, outputs, options);
         });

  nb::class_<CustomFunction> function(m, "CustomFunction");
  function.def("__init__", [](CustomFunction* self, const std::vector<std::string>& parameters,
                              const std::string& expression, const std::string& name, OptionalDType argument,
                              OptionalDType result, std::optional<nb::callable> rule) {
    CustomFunctionOptions options{name, argument, result};
    if (rule) {
      options.reference = [held = hold(*std::move(rule))](std::span<const double> x) {
        const Callback callback;
        return static_cast<double>(
            nb::float_(nb::handle(held.get())(*nb::cast(std::vector(x.begin(), x.end())))));
      };
    }
    new (self) CustomFunction(parameters, expression, options);
  });
  define(function, "apply", [](const CustomFunction& self, Operands arguments) {
    return self.apply(std::vector<TensorOrScalar>(arguments.begin(), arguments.end()));
  });
}

void bind_files(nb::module_& m) {
  m.def("map_npy", map_npy);
  m.def("save", [](Path file, Tensor x) { interruptibly([&] { save(file, x); }); });
  m.def("map_safetensors", [](Path file) {
    auto [arrays, metadata] = map_safetensors(file);
    return std::pair(std::move(arrays), std::move(metadata));
  });
  m.def("save_safetensors", [](Path file, const std::map<std::string, Tensor>& tensors,
                               const std::map<std::string, std::string>& metadata) {
    interruptibly([&] { save_safetensors(file, tensors, metadata); });
  });
}

void bind_testing(nb::module_& m) {
  using Bound = std::optional<double>;
  const auto fields = [](const testing::Comparison& c) {
    return std::tuple(c.passed, c.message, c.mismatches, c.result, c.index, c.actual, c.expected);
  };
  m.def("compare", [fields](Tensor actual, Tensor expected, Bound rtol, Bound atol, Bound ulps) {
    return fields(interruptibly([&] { return testing::compare(actual, expected, {rtol, atol, ulps}); }));
  });
  m.def("compare_with_reference",
        [fields](nb::object callable, const Tensors& inputs, Bound rtol, Bound atol, Bound ulps) {
          const testing::Function function = tensor_function(std::move(callable));
          const Call call;
          return fields(testing::compare_with_reference(function, inputs, {rtol, atol, ulps}));
        });
  m.def("match_snapshot", [](const std::string& text, Path file, std::optional<bool> update) {
    const testing::Verdict verdict = testing::match_snapshot(text, file, {update});
    return std::pair(verdict.passed, verdict.message);
  });
}

}  // namespace

void bind_programs(nb::module_& module) {
  bind_evaluation(module);
  bind_custom_code(module);
  bind_files(module);
  bind_testing(module);
}

}  // namespace vkfuse::python

#include "backends/reference/custom.hpp"

#include "ir/diagnostics.hpp"
#include "vkfuse/custom.hpp"

namespace vkfuse::detail::reference {
namespace {

double read_real(Cursor& cursor, DType dtype) {
  double real = 0;
  with_number(dtype, [&]<class Number>(Number) { real = static_cast<double>(cursor.read<Number>()); });
  return real;
}

// Integers wrap, as the function's do on a device.
void write_real(Cursor& cursor, DType dtype, double real) {
  constexpr double kHalfRange = 0x1p63;
  if (info(dtype).kind == kFloat) {
    cursor.write(real);
  } else if (dtype == bool_) {
    cursor.write(Unsigned{real != 0});
  } else if (!(real >= -kHalfRange && real < 2 * kHalfRange)) {
    cursor.write(Unsigned{0});
  } else {
    cursor.write(real < 0 ? static_cast<Unsigned>(static_cast<Signed>(real)) : static_cast<Unsigned>(real));
  }
}

}  // namespace

std::vector<Operand> custom_operands(const Trace& trace, const OperationDescription& operation) {
  if (operation.op == Op::Argument) return {operation.operands[1]};
  const bool output = operation.op == Op::Output;
  std::vector<Operand> all;
  std::vector<Operand> written;
  for (const std::size_t slot :
       arguments_of(trace, output ? trace.operations[operation.operands[0].slot()] : operation)) {
    const OperationDescription& argument = trace.operations[slot];
    all.push_back(is_written(role_of(trace, argument)) ? written.emplace_back(Operand::Source::Result, slot)
                                                       : argument.operands[1]);
  }
  if (!output) return all;
  return {operation.operands[0], written[static_cast<std::size_t>(trace.attributes(operation)[0])]};
}

void call_function(const Step& step) {
  ensure(step.program->has_rule(), "the reference runs only functions that have a rule");
  std::vector<Cursor> cursors;
  for (const Array& operand : step.operands) cursors.emplace_back(broadcast(operand, step.result.shape));
  std::vector<double> arguments(cursors.size());
  Cursor out(step.result);
  for (std::int64_t left = element_count(step.result.shape); left > 0; --left) {
    for (std::size_t k = 0; k < cursors.size(); ++k)
      arguments[k] = read_real(cursors[k], step.operands[k].dtype);
    write_real(out, step.result.dtype, step.program->function_rule(arguments));
  }
}

void call_kernel(const Step& step) {
  const CustomProgram& program = *step.program;
  ensure(program.has_rule(), "the reference runs only kernels that have a rule");
  ReferenceCall call;
  std::vector<std::vector<std::byte>> copies;
  for (std::size_t k = 0; k < step.operands.size(); ++k) {
    const Array& x = step.operands[k];
    const auto bytes = static_cast<std::size_t>(element_count(x.shape) * info(x.dtype).bytes);
    if (k >= program.buffers.size()) {
      Cursor cursor(x);
      call.push_constants.push_back(read_real(cursor, x.dtype));
    } else if (program.buffers[k].written) {
      call.outputs.push_back({x.dtype, x.shape, {x.data, bytes}});
    } else {
      std::vector<std::byte>& dense = copies.emplace_back(bytes);
      copy(x, {x.dtype, x.shape, dense_layout(x.shape), dense.data()});
      call.inputs.push_back({x.dtype, x.shape, dense});
    }
  }
  program.kernel_rule(call);
}

}  // namespace vkfuse::detail::reference

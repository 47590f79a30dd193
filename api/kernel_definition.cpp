#include "api/kernel_definition.hpp"

#include <algorithm>
#include <map>

#include "absl/strings/match.h"
#include "ops/scalar.hpp"

namespace vkfuse::detail {
namespace {

using namespace spirv;

constexpr Word kMagicNumber = 0x07230203;

// Pipelines are entered at "main".
void name_entry_point(const std::string& name, Module& module) {
  constexpr Word kCompute = 5;
  constexpr Word kMain = 0x6E69616D;
  const auto entry = std::ranges::find(module.statements(), OpEntryPoint, &Statement::opcode);
  if (std::ranges::count(module.statements(), OpEntryPoint, &Statement::opcode) != 1 ||
      entry->operands[0] != kCompute) {
    fail(ErrorCode::InvalidArgument, name, ": the module must have one entry point, a compute shader");
  }
  std::vector<Word>& x = entry->operands;
  x.erase(x.begin() + 2, x.begin() + 3 + (std::ssize(entry->text(2)) / 4));
  x.insert(x.begin() + 2, {kMain, 0});
}

void check_valid(const std::string& name, const Spirv& words) {
  const std::string errors = words.empty() || words[0] != kMagicNumber
                                 ? "it does not start with the magic number"
                                 : spirv_errors(words);
  if (!errors.empty())
    fail(ErrorCode::InvalidArgument, name, ": the SPIR-V is not valid for Vulkan 1.2: ", errors);
}

}  // namespace

std::array<std::int64_t, 3> three_lengths(const std::string& name, const char* what, const Shape& lengths) {
  if (lengths.size() > 3 ||
      std::ranges::any_of(lengths, [](std::int64_t n) { return n < 1 || n > kMaxElements; })) {
    fail(ErrorCode::InvalidArgument, name, ": ", what, " must be one to three lengths from 1 to 2^31, not ",
         lengths);
  }
  std::array<std::int64_t, 3> three = {1, 1, 1};
  std::ranges::copy(lengths, three.begin());
  return three;
}

KernelDefinition::KernelDefinition(std::variant<std::string, Spirv> source, CustomKernelOptions options)
    : source_(std::move(source)), options_(std::move(options)) {
  options_.name = clean_name(options_.name);
  three_lengths(name(), "workgroup_size", options_.workgroup_size);
}

const CheckedProgram& KernelDefinition::program(const Runtime& runtime) {
  const std::scoped_lock lock(mutex_);
  if (!program_) program_ = compile(runtime);
  return *program_;
}

Spirv KernelDefinition::translate(const Runtime& runtime) const {
  const auto* glsl = std::get_if<std::string>(&source_);
  if (glsl == nullptr) return std::get<Spirv>(source_);
  std::string preamble;
  if (!options_.workgroup_size.empty() && !absl::StrContains(*glsl, "local_size_")) {
    const auto [x, y, z] = three_lengths(name(), "workgroup_size", options_.workgroup_size);
    preamble = cat("layout(local_size_x = ", x, ", local_size_y = ", y, ", local_size_z = ", z, ") in;\n");
  }
  return compile_for(runtime, name(), *glsl, preamble);
}

void KernelDefinition::specialize(Module& module) const {
  std::map<std::uint32_t, Scalar> values = options_.specialization_constants;
  const Statement& size = module.definition(module.workgroup_size());
  for (std::size_t axis = 0; size.opcode == OpSpecConstantComposite && axis < options_.workgroup_size.size();
       ++axis) {
    if (const auto id = module.decoration(size.operands[2 + axis], DecorationSpecId))
      values.emplace(*id, options_.workgroup_size[axis]);
  }

  std::map<std::uint32_t, Scalar> unused = values;
  for (auto& [opcode, x] : module.statements()) {
    if (opcode < OpSpecConstantTrue || opcode > OpSpecConstant) continue;
    const std::optional<Word> id = module.decoration(x[1], DecorationSpecId);
    const std::optional<DType> dtype = module.scalar_type(x[0]);
    if (!id || !dtype || !values.contains(*id)) continue;
    unused.erase(*id);
    const ScalarBits bits = encode_element(name().c_str(), values.at(*id), *dtype);
    if (opcode != OpSpecConstant) opcode = bits != 0 ? OpSpecConstantTrue : OpSpecConstantFalse;
    for (std::size_t word = 2; word < x.size(); ++word)
      x[word] = static_cast<Word>(bits >> (32 * (word - 2)));
  }
  if (!unused.empty()) {
    fail(ErrorCode::InvalidArgument, name(), ": it has no specialization constant with constant_id ",
         unused.begin()->first);
  }
}

CheckedProgram KernelDefinition::compile(const Runtime& runtime) const {
  const Spirv given = translate(runtime);
  check_valid(name(), given);
  Module module(given);
  name_entry_point(name(), module);
  specialize(module);

  auto program = std::make_shared<CustomProgram>();
  program->spirv = fold_specialization_constants(module.words());
  check_valid(name(), program->spirv);  // a constant may have made an array empty
  ShaderInterface interface = reflect(name(), Module(program->spirv));
  const Shape group_shape(interface.group_shape);
  three_lengths(name(), "its workgroup size", group_shape);
  if (!options_.workgroup_size.empty() &&
      interface.group_shape != three_lengths(name(), "", options_.workgroup_size)) {
    fail(ErrorCode::InvalidArgument, name(), ": the shader fixes its workgroup size at ", group_shape,
         ", not ", options_.workgroup_size);
  }

  program->name = name();
  program->glsl = cat("// the user's SPIR-V ", to_hex(id_of(std::as_bytes(std::span(program->spirv)))),
                      "\n// Custom: ", name(), "\n");
  program->group_size = static_cast<int>(element_count(group_shape));
  for (const ShaderInterface::Buffer& buffer : interface.buffers)
    program->buffers.push_back({buffer.written, buffer.stride});
  for (const ShaderInterface::Constant& constant : interface.push_constants)
    program->constant_words.push_back(constant.word);
  program->block_words = interface.block_words;
  program->kernel_rule = options_.reference;
  identify(*program);
  return {std::move(program), std::move(interface)};
}

}  // namespace vkfuse::detail

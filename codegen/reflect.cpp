#include "codegen/reflect.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "ir/diagnostics.hpp"

namespace vkfuse::detail {
namespace {

using namespace spirv;

constexpr Word kLocalSizeMode = 17;
constexpr std::int64_t kHugeBytes = std::int64_t{1} << 30;  // sizes stop here, so that no product overflows
constexpr std::int64_t kMostPushConstantBytes = 4096;

// The layout of a member, which a matrix anywhere inside its arrays follows.
struct Place {
  std::int64_t offset = 0;
  std::int64_t matrix_stride = 0;
  bool row_major = false;
};

class Reflector {
 public:
  Reflector(const std::string& name, const Module& module) : name_(name), module_(module) {}

  ShaderInterface run() && {
    for (const Statement& statement : module_.statements()) visit(statement);
    if (const Statement& size = module_.definition(module_.workgroup_size()); size.opcode != 0) {
      if (size.opcode != OpConstantComposite) refuse("its workgroup size is not a constant");
      for (std::size_t axis = 0; axis < 3; ++axis)
        found_.group_shape[axis] = integer(size.operands[2 + axis]);
    }
    for (const auto& [binding, buffer] : buffers_) {
      if (binding != found_.buffers.size()) {
        refuse("it has binding ", binding, " but not ", found_.buffers.size(),
               "; number the buffers from 0, with no gap");
      }
      found_.buffers.push_back(buffer);
    }
    return std::move(found_);
  }

 private:
  template <class... Parts>
  [[noreturn]] void refuse(const Parts&... parts) const {
    fail(ErrorCode::InvalidArgument, name_, ": ", parts...);
  }

  [[nodiscard]] std::int64_t integer(Word id) const {
    const std::optional<std::int64_t> value = module_.integer(id);
    if (!value) refuse("a size in it is an expression that cannot be evaluated; use a plain constant");
    return *value;
  }

  void visit(const Statement& statement) {
    const std::vector<Word>& x = statement.operands;
    switch (statement.opcode) {
      case OpCapability: found_.capabilities.push_back(x[0]); break;
      case OpExtension: check_extension(statement.text(0)); break;
      case OpDecorationGroup: refuse("it has decoration groups; flatten them with spirv-opt");
      case OpExecutionMode:
        if (x[1] == kLocalSizeMode) found_.group_shape = {x[2], x[3], x[4]};
        break;
      case OpVariable: add_variable(x[1], module_.definition(x[0]).operands[2], x[2]); break;
      case OpAccessChain:
      case OpInBoundsAccessChain:
      case OpCopyObject:
        if (Buffer* buffer = buffer_at(x[2])) pointers_[x[1]] = buffer;
        break;
      case OpLoad:
      case OpAtomicLoad: mark(x[2], &Buffer::read); break;
      case OpCopyMemory: mark(x[1], &Buffer::read); [[fallthrough]];
      case OpStore:
      case OpAtomicStore: mark(x[0], &Buffer::written); break;
      case OpExtInst:  // modf and frexp store through their last operand
        if (x.size() > 4) mark(x.back(), &Buffer::written);
        break;
      default:
        if (statement.opcode < OpAtomicExchange || statement.opcode > OpAtomicXor) break;
        mark(x[2], &Buffer::read);
        mark(x[2], &Buffer::written);
    }
  }

  void check_extension(const std::string& extension) const {
    if (extension == "SPV_KHR_storage_buffer_storage_class" || extension == "SPV_KHR_float_controls") return;
    fail(ErrorCode::Unsupported, name_, ": it needs the extension ", extension,
         ", which vkfuse does not enable");
  }

  using Buffer = ShaderInterface::Buffer;

  Buffer* buffer_at(Word pointer) {
    const auto found = pointers_.find(pointer);
    return found == pointers_.end() ? nullptr : found->second;
  }
  void mark(Word pointer, bool Buffer::* access) {
    if (Buffer* buffer = buffer_at(pointer)) buffer->*access = true;
  }

  void add_variable(Word id, Word type, Word storage) {
    if (storage == StorageClassStorageBuffer ||
        (storage == StorageClassUniform && module_.decoration(type, DecorationBufferBlock))) {
      add_buffer(id, type);
    } else if (storage == StorageClassUniform || storage == StorageClassUniformConstant) {
      refuse("it has a uniform block, an image or a sampler; use storage buffers and push constants");
    } else if (storage == StorageClassWorkgroup) {
      found_.shared_bytes += size_of(type, {});
    } else if (storage == StorageClassPushConstant) {
      if (found_.block_words != 0) refuse("it has two blocks of push constants");
      const std::int64_t bytes = size_of(type, {});
      if (bytes > kMostPushConstantBytes) refuse("its push constants take more than any device has room for");
      found_.block_words = static_cast<int>(ceil_div(bytes, 4));
      add_constants(type, {});
    }
  }

  void add_buffer(Word id, Word type) {
    const Statement& block = module_.definition(type);
    const std::optional<Word> binding = module_.decoration(id, DecorationBinding);
    if (block.opcode != OpTypeStruct) refuse("it has an array of buffers; give each a binding of its own");
    if (!binding || module_.decoration(id, DecorationDescriptorSet) != 0U)
      refuse("each buffer needs a binding in set 0");

    std::set<std::optional<DType>> elements;
    list_elements(type, elements);
    const auto [entry, first] = buffers_.try_emplace(*binding);
    Buffer& buffer = entry->second;
    if (!first) elements.insert(buffer.element);  // two blocks may share a binding
    buffer.element = elements.size() == 1 ? *elements.begin() : std::nullopt;
    buffer.fixed_bytes = std::max(buffer.fixed_bytes, size_of(type, {}));
    if (module_.definition(block.operands.back()).opcode == OpTypeRuntimeArray) {
      buffer.stride = std::max<std::int64_t>(
          buffer.stride, module_.decoration(block.operands.back(), DecorationArrayStride).value_or(0));
    }
    buffer.written |=
        module_.decoration(id, DecorationNonReadable) || module_.decoration(type, 0, DecorationNonReadable);
    pointers_[id] = &buffer;
  }

  void list_elements(Word type, std::set<std::optional<DType>>& elements) const {
    const auto& [opcode, x] = module_.definition(type);
    if (opcode == OpTypeStruct) {
      for (const Word member : std::set(x.begin() + 1, x.end())) list_elements(member, elements);
    } else if (opcode >= OpTypeVector && opcode <= OpTypeRuntimeArray) {
      list_elements(x[1], elements);
    } else {
      elements.insert(module_.scalar_type(type));
    }
  }

  [[nodiscard]] Place place_of(Word structure, std::size_t member, std::int64_t otherwise) const {
    const std::optional<Word> offset = module_.decoration(structure, member, DecorationOffset);
    return {offset ? *offset : otherwise,
            module_.decoration(structure, member, DecorationMatrixStride).value_or(0),
            module_.decoration(structure, member, DecorationRowMajor).has_value()};
  }

  // Where the layout is not given, as in shared memory, this is an upper bound by the rules for buffers.
  [[nodiscard]] std::int64_t size_of(Word type, const Place& place) const {
    const auto& [opcode, x] = module_.definition(type);
    const auto padded = [](std::int64_t bytes) { return bytes <= 8 ? bytes : round_up(bytes, 16); };
    std::int64_t bytes = 0;
    if (opcode == OpTypeStruct) {
      for (std::size_t member = 0; member + 1 < x.size(); ++member) {
        const Place inner = place_of(type, member, bytes);
        bytes = std::max(bytes, inner.offset + size_of(x[member + 1], inner));
      }
    } else if (opcode == OpTypeArray) {
      const std::int64_t item = size_of(x[1], place);
      const std::int64_t stride = module_.decoration(type, DecorationArrayStride).value_or(padded(item));
      bytes = ((integer(x[2]) - 1) * std::min(stride, kHugeBytes)) + item;
    } else if (opcode == OpTypeMatrix) {
      const std::vector<Word>& column = module_.definition(x[1]).operands;
      const std::int64_t line = size_of(column[1], {}) * (place.row_major ? x[2] : column[2]);
      const std::int64_t stride = place.matrix_stride != 0 ? place.matrix_stride : padded(line);
      bytes = (((place.row_major ? column[2] : x[2]) - 1) * stride) + line;
    } else if (opcode == OpTypeVector) {
      bytes = x[2] * size_of(x[1], {});
    } else if (opcode != OpTypeRuntimeArray) {
      bytes = opcode == OpTypeInt || opcode == OpTypeFloat ? x[1] / 8 : 4;
    }
    return std::min(bytes, kHugeBytes);
  }

  // A matrix's components come column by column.
  void add_constants(Word type, Place place, std::int64_t component_stride = 0) {
    const auto& [opcode, x] = module_.definition(type);
    const auto repeat = [&, item = x.size() > 1 ? x[1] : 0](std::int64_t count, std::int64_t stride,
                                                            std::int64_t inner) {
      for (; count > 0; --count, place.offset += stride) add_constants(item, place, inner);
    };
    if (opcode == OpTypeStruct) {
      for (std::size_t member = 0; member + 1 < x.size(); ++member) {
        Place inner = place_of(type, member, 0);
        inner.offset += place.offset;
        add_constants(x[member + 1], inner);
      }
    } else if (opcode == OpTypeArray) {
      repeat(integer(x[2]), module_.decoration(type, DecorationArrayStride).value_or(0), 0);
    } else if (opcode == OpTypeMatrix) {
      const std::int64_t element = size_of(module_.definition(x[1]).operands[1], {});
      repeat(x[2], place.row_major ? element : place.matrix_stride,
             place.row_major ? place.matrix_stride : 0);
    } else if (opcode == OpTypeVector) {
      repeat(x[2], component_stride != 0 ? component_stride : size_of(x[1], {}), 0);
    } else if (const std::optional<DType> dtype = module_.scalar_type(type)) {
      found_.push_constants.push_back({*dtype, static_cast<int>(place.offset / 4)});
    } else {
      refuse("a push constant is not a number of 32 or 64 bits");
    }
  }

  const std::string& name_;
  const Module& module_;
  ShaderInterface found_;
  std::map<Word, Buffer> buffers_;
  absl::flat_hash_map<Word, Buffer*> pointers_;
};

// What a capability stands for, if the device lacks it.
std::string lacking(Word capability, const DeviceLimits& limits) {
  constexpr Word kShader = 1;
  constexpr Word kFloat64 = 10;
  constexpr Word kInt64 = 11;
  constexpr Word kFirstSubgroup = 61;  // and the next seven, in the order of `VkSubgroupFeatureFlagBits`
  constexpr Word kPreserveNan = 4466;
  if (capability <= kShader || (capability == kPreserveNan && limits.preserves_nan_float32)) return "";
  if (capability == kFloat64) return limits.float64 ? "" : "64-bit floats";
  if (capability == kInt64) return limits.int64 ? "" : "64-bit integers";
  if (capability >= kFirstSubgroup && capability < kFirstSubgroup + 8) {
    const bool has = ((limits.custom.subgroup_operations >> (capability - kFirstSubgroup)) & 1U) != 0;
    return has ? "" : "a kind of subgroup operation";
  }
  return cat("SPIR-V capability ", capability, " (such as 8-bit or 16-bit types, or device addresses)");
}

}  // namespace

ShaderInterface reflect(const std::string& name, const Module& module) {
  return Reflector(name, module).run();
}

void check_supported(const std::string& name, const ShaderInterface& shader, const DeviceLimits& limits) {
  for (const Word capability : shader.capabilities) {
    if (const std::string what = lacking(capability, limits); !what.empty()) {
      fail(ErrorCode::Unsupported, name, ": it needs ", what,
           ", which custom code does not have on this device");
    }
  }
  const auto at_most = [&](std::int64_t needed, std::int64_t limit, const char* what) {
    if (needed <= limit) return;
    fail(ErrorCode::Unsupported, name, ": it has ", needed, " ", what, ", and this device allows ", limit);
  };
  const auto& [x, y, z] = shader.group_shape;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    at_most(shader.group_shape[axis], limits.custom.max_group_shape[axis],
            "invocations along an axis of a workgroup");
  }
  at_most(x * y * z, limits.custom.max_invocations, "invocations in a workgroup");
  at_most(shader.shared_bytes, limits.custom.max_shared_bytes, "bytes of shared memory");
  at_most(std::ssize(shader.buffers), limits.max_bindings, "buffers");
  at_most(std::int64_t{4} * shader.block_words, limits.max_push_constant_bytes, "bytes of push constants");
}

}  // namespace vkfuse::detail

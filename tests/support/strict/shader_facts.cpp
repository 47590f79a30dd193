#include "tests/support/strict/shader_facts.hpp"

#include <map>
#include <optional>
#include <set>
#include <utility>

namespace vkfuse::test {
namespace {

using Id = std::uint32_t;
using Words = std::span<const std::uint32_t>;

// The numbers are those of the SPIR-V specification.
enum class Opcode : std::uint16_t {
  ExecutionMode = 16,
  TypeBool = 20,
  TypeInt = 21,
  TypeFloat = 22,
  TypeVector = 23,
  TypeArray = 28,
  TypePointer = 32,
  Constant = 43,
  Function = 54,
  FunctionParameter = 55,
  FunctionCall = 57,
  Variable = 59,
  Load = 61,
  Store = 62,
  AccessChain = 65,
  ArrayLength = 68,
  Decorate = 71,
  MemberDecorate = 72,
  CopyObject = 83,
  ConvertPtrToU = 117,
  ConvertUToPtr = 120,
  Bitcast = 124,
  IAdd = 128,
  AtomicLoad = 227,
  AtomicStore = 228,
  AtomicXor = 242,
  ReturnValue = 254,
  AtomicFAdd = 6035,
};
enum class StorageClass : std::uint16_t {
  Other = 0,
  Uniform = 2,
  Workgroup = 4,
  PushConstant = 9,
  StorageBuffer = 12,
  PhysicalStorageBuffer = 5349,
};
constexpr std::size_t kHeaderWords = 5;
constexpr std::uint32_t kLocalSize = 17;
constexpr std::uint32_t kBinding = 33;
constexpr std::uint32_t kOffset = 35;

/// What is known of one id, whether of a type, a value or a function.
struct Item {
  StorageClass storage = StorageClass::Other;  ///< Of a pointer or its type.
  Id pointee = 0;
  std::int64_t number = 0;  ///< A constant's value, a type's bytes or a variable's binding.
  bool parameters = false;  ///< It is the block of push constants, or the uniform buffer.
  std::optional<BufferUse> source;
  std::vector<Id> origins;  ///< What its value may come from.
};

class Examiner {
 public:
  explicit Examiner(Words spirv) : items_(spirv[3]) {
    for (Words rest = spirv.subspan(kHeaderWords); !rest.empty(); rest = rest.subspan(rest[0] >> 16U)) {
      take(static_cast<Opcode>(rest[0] & 0xFFFFU), rest.subspan(1, (rest[0] >> 16U) - 1));
    }
    for (const Words call : calls_) {  // a function may follow its caller
      items_[call[1]].origins.push_back(call[2]);
      const std::vector<Id>& parameters = parameters_of_[call[2]];
      for (std::size_t k = 0; k < parameters.size(); ++k)
        items_[parameters[k]].origins.push_back(call[3 + k]);
    }
  }

  ShaderFacts finish() {
    std::map<std::pair<bool, std::uint32_t>, BufferUse> uses;
    for (const auto& [pointer, written] : accesses_) {
      const std::vector<BufferUse> sources = sources_of(pointer);
      facts_.lost_pointer |= sources.empty();
      for (const BufferUse& source : sources) {
        BufferUse& use = uses.try_emplace({source.by_address, source.place}, source).first->second;
        (written ? use.written : use.read) = true;
      }
    }
    for (const auto& [key, use] : uses) facts_.buffers.push_back(use);
    return facts_;
  }

 private:
  void take(Opcode opcode, Words w) {
    using enum Opcode;
    switch (opcode) {
      case ExecutionMode:
        if (w[1] == kLocalSize) facts_.invocations = std::int64_t{w[2]} * w[3] * w[4];
        break;
      case Decorate:
        if (w[1] == kBinding) items_[w[0]].number = w[2];
        break;
      case MemberDecorate:
        if (w[2] == kOffset) offsets_[{w[0], w[1]}] = w[3];
        break;
      case TypeBool: items_[w[0]].number = 4; break;
      case TypeInt:
      case TypeFloat: items_[w[0]].number = w[1] / 8; break;
      case TypeVector: items_[w[0]].number = items_[w[1]].number * w[2]; break;
      case TypeArray: items_[w[0]].number = items_[w[1]].number * items_[w[2]].number; break;
      case TypePointer:
        items_[w[0]].storage = static_cast<StorageClass>(w[1]);
        items_[w[0]].pointee = w[2];
        break;
      case Constant: items_[w[1]].number = w[2]; break;
      case Variable: take_variable(define(w)); break;
      case Function: function_ = w[1]; break;
      case FunctionParameter:
        define(w);
        parameters_of_[function_].push_back(w[1]);
        break;
      case FunctionCall: calls_.push_back(w); break;
      case ReturnValue: items_[function_].origins.push_back(w[0]); break;
      case ArrayLength: facts_.measures_buffer = true; break;
      case AccessChain: take_access_chain(w); break;
      case CopyObject:
      case ConvertPtrToU:
      case ConvertUToPtr:
      case Bitcast: define(w).origins.push_back(w[2]); break;
      case IAdd: define(w).origins = {w[2], w[3]}; break;
      case Load:
      case AtomicLoad:
        if (!access(w[2], false)) define(w).origins.push_back(w[2]);
        break;
      case Store:
        if (!access(w[0], true)) items_[w[0]].origins.push_back(w[1]);
        break;
      case AtomicStore: access(w[0], true); break;
      default:
        if ((opcode > AtomicStore && opcode <= AtomicXor) || opcode == AtomicFAdd) {
          access(w[2], false);
          access(w[2], true);
        }
    }
  }

  /// The result of an instruction, which takes after its type.
  Item& define(Words w) {
    Item& item = items_[w[1]];
    item.storage = items_[w[0]].storage;
    item.pointee = items_[w[0]].pointee;
    return item;
  }

  void take_variable(Item& variable) {
    using enum StorageClass;
    variable.parameters = variable.storage == PushConstant || variable.storage == Uniform;
    if (variable.storage == Workgroup) facts_.shared_bytes += items_[variable.pointee].number;
    if (variable.storage == StorageBuffer) variable.source = {.place = static_cast<Id>(variable.number)};
  }

  void take_access_chain(Words w) {
    const Item& base = items_[w[2]];
    if (base.parameters) {
      define(w).source = {.by_address = true, .place = offsets_.at({base.pointee, items_[w[3]].number})};
    } else {
      define(w).origins.push_back(w[2]);
    }
  }

  /// Notes the access, if it is to a buffer.
  bool access(Id pointer, bool written) {
    using enum StorageClass;
    const StorageClass storage = items_[pointer].storage;
    if (storage != StorageBuffer && storage != PhysicalStorageBuffer) return false;
    accesses_.emplace_back(pointer, written);
    return true;
  }

  [[nodiscard]] std::vector<BufferUse> sources_of(Id pointer) const {
    std::vector<BufferUse> sources;
    std::set<Id> seen = {pointer};
    for (std::vector<Id> open = {pointer}; !open.empty();) {
      const Item& item = items_[open.back()];
      open.pop_back();
      if (item.source) sources.push_back(*item.source);
      for (const Id origin : item.origins) {
        if (seen.insert(origin).second) open.push_back(origin);
      }
    }
    return sources;
  }

  std::vector<Item> items_;
  std::map<std::pair<Id, std::int64_t>, std::uint32_t> offsets_;  // by structure and member
  std::map<Id, std::vector<Id>> parameters_of_;
  std::vector<Words> calls_;
  std::vector<std::pair<Id, bool>> accesses_;
  Id function_ = 0;
  ShaderFacts facts_;
};

}  // namespace

ShaderFacts examine_shader(std::span<const std::uint32_t> spirv) { return Examiner(spirv).finish(); }

}  // namespace vkfuse::test

#pragma once

// A valid SPIR-V module, taken apart. The numbers are those of the SPIR-V specification.

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "codegen/spirv.hpp"
#include "vkfuse/dtype.hpp"

namespace vkfuse::detail::spirv {

using Word = std::uint32_t;

// clang-format off
enum Opcode : std::uint16_t {
  kExtension = 10, kExtInst = 12, kEntryPoint = 15, kExecutionMode = 16, kCapability = 17,
  kTypeBool = 20, kTypeInt = 21, kTypeFloat = 22, kTypeVector = 23, kTypeMatrix = 24, kTypeArray = 28,
  kTypeRuntimeArray = 29, kTypeStruct = 30, kTypePointer = 32,
  kConstantTrue = 41, kConstant = 43, kConstantComposite = 44, kConstantNull = 46, kSpecConstantTrue = 48,
  kSpecConstantFalse = 49, kSpecConstant = 50, kSpecConstantComposite = 51, kSpecConstantOp = 52,
  kVariable = 59, kLoad = 61, kStore = 62, kCopyMemory = 63, kAccessChain = 65, kInBoundsAccessChain = 66,
  kDecorate = 71, kMemberDecorate = 72, kDecorationGroup = 73, kCopyObject = 83,
  kAtomicLoad = 227, kAtomicStore = 228, kAtomicExchange = 229, kAtomicXor = 242,
};
enum Decoration : std::uint8_t {
  kSpecId = 1, kBufferBlock = 3, kRowMajor = 4, kArrayStride = 6, kMatrixStride = 7, kBuiltIn = 11,
  kNonReadable = 25, kBinding = 33, kDescriptorSet = 34, kOffset = 35,
};
enum StorageClass : std::uint8_t {
  kUniformConstant = 0, kUniform = 2, kWorkgroup = 4, kPushConstant = 9, kStorageBuffer = 12,
};
// clang-format on

struct Statement {
  std::uint16_t opcode = 0;
  std::vector<Word> operands;  ///< With the result's type and id, where it has them.

  /// The string that starts at this operand.
  [[nodiscard]] std::string text(std::size_t first) const;
};

class Module {
 public:
  explicit Module(std::span<const Word> words);

  [[nodiscard]] Spirv words() const;

  /// Their operands and opcodes may be changed, but not their ids.
  std::span<Statement> statements() { return statements_; }
  [[nodiscard]] std::span<const Statement> statements() const { return statements_; }

  /// Of a type or a constant. Anything else gives a statement with opcode 0.
  [[nodiscard]] const Statement& definition(Word id) const;
  /// The decoration's operand, or 0 if it takes none.
  [[nodiscard]] std::optional<Word> decoration(Word id, Decoration which) const;
  [[nodiscard]] std::optional<Word> decoration(Word structure, std::size_t member, Decoration which) const;

  /// The value of an integer constant, if it is known.
  [[nodiscard]] std::optional<std::int64_t> integer(Word id) const;
  /// Of a bool, or a number of 32 or 64 bits.
  [[nodiscard]] std::optional<DType> scalar_type(Word type) const;
  /// The constant that stands for `gl_WorkGroupSize`, or 0.
  [[nodiscard]] Word workgroup_size() const { return workgroup_size_; }

 private:
  static constexpr Word kWhole = ~Word{0};  // in place of a member

  std::vector<Word> header_;
  std::vector<Statement> statements_;
  absl::flat_hash_map<Word, std::size_t> definitions_;
  absl::flat_hash_map<std::tuple<Word, Word, Word>, Word> decorations_;
  Word workgroup_size_ = 0;
};

}  // namespace vkfuse::detail::spirv

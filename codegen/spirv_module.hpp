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
enum Opcode : std::uint8_t {
  OpExtension = 10, OpExtInst = 12, OpEntryPoint = 15, OpExecutionMode = 16, OpCapability = 17,
  OpTypeBool = 20, OpTypeInt = 21, OpTypeFloat = 22, OpTypeVector = 23, OpTypeMatrix = 24, OpTypeArray = 28,
  OpTypeRuntimeArray = 29, OpTypeStruct = 30, OpTypePointer = 32, OpConstantTrue = 41, OpConstant = 43,
  OpConstantComposite = 44, OpConstantNull = 46, OpSpecConstantTrue = 48, OpSpecConstantFalse = 49,
  OpSpecConstant = 50, OpSpecConstantComposite = 51, OpSpecConstantOp = 52, OpVariable = 59, OpLoad = 61,
  OpStore = 62, OpCopyMemory = 63, OpAccessChain = 65, OpInBoundsAccessChain = 66, OpDecorate = 71,
  OpMemberDecorate = 72, OpDecorationGroup = 73, OpCopyObject = 83, OpAtomicLoad = 227, OpAtomicStore = 228,
  OpAtomicExchange = 229, OpAtomicXor = 242,
};
enum Decoration : std::uint8_t {
  DecorationSpecId = 1, DecorationBufferBlock = 3, DecorationRowMajor = 4, DecorationArrayStride = 6,
  DecorationMatrixStride = 7, DecorationBuiltIn = 11, DecorationNonReadable = 25, DecorationBinding = 33,
  DecorationDescriptorSet = 34, DecorationOffset = 35,
};
enum StorageClass : std::uint8_t {
  StorageClassUniformConstant = 0, StorageClassUniform = 2, StorageClassWorkgroup = 4,
  StorageClassPushConstant = 9, StorageClassStorageBuffer = 12,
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

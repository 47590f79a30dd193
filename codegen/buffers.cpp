#include "codegen/buffers.hpp"

#include <algorithm>

#include "absl/strings/substitute.h"

namespace vkfuse::detail {

Buffers::Buffers(const Kernel& kernel, const DeviceLimits& limits, std::span<const Reach> reaches,
                 Writer& out, Parameters& parameters, Shader& shader)
    : schedule_(&kernel.schedule), limits_(&limits), out_(&out) {
  for (int id = 0; id < std::ssize(kernel.bindings); ++id) {
    const Binding& binding = kernel.bindings[id];
    Access access{cat(binding.read ? "in" : "", binding.written ? "out" : "", id), -1, "",
                  reaches.empty() ? Reach::Usual : reaches[binding.buffer]};
    if (access.reach == Reach::WordsByAddress ||
        (access.reach == Reach::Usual && (binding.bytes > limits.max_binding_bytes || limits.runs))) {
      parameters.address(access.name, id);
    } else {
      access.descriptor = static_cast<int>(shader.descriptors.size());
      shader.descriptors.push_back(id);
    }
    if (!binding.written) access.qualifier = "readonly ";
    accesses_.push_back(std::move(access));
  }
  for (int id = 0; id < std::ssize(accesses_); ++id) {
    if (accesses_[id].reach != Reach::Usual) parameters.bounds(accesses_[id].name, id);
  }
}

// lavapipe loops over the lanes once for each component, so a 64-bit one does the work of two.
int Buffers::pack_width(DType dtype) const {
  if (schedule_->generic && info(dtype).bytes >= kWords.bytes) return 1;
  return std::min(kLanes, (limits_->cpu && limits_->int64 ? kPairs : kVectors).bytes / info(dtype).bytes);
}

// A run never reaches further than one vector for each lane. Parts of a word have no address of their own.
int Buffers::longest_run_stride(DType dtype, int width) const {
  const int bytes = info(dtype).bytes * width;
  if (bytes < kWords.bytes) return 0;
  if (schedule_->generic && schedule_->team == 1)
    return 1;  // or each tiny length would be a stride of its own
  return std::min(kLanes / width, kVectors.bytes / bytes);
}

Buffers::View Buffers::view_of(const Place& place) {
  const int bytes = info(place.dtype).bytes * place.width;
  if (bytes <= kWords.bytes) return kWords;
  if (bytes == kVectors.bytes) return info(place.dtype).bytes == 8 ? kLongVectors : kVectors;
  if (info(place.dtype).bytes < 8 && !(limits_->cpu && limits_->int64)) return kHalfVectors;
  out_->require(kInt64Extension);
  return kPairs;
}

std::string Buffers::pointer_type(View view) {
  if (!out_->is_new(view.name)) return view.name;
  out_->require("GL_EXT_buffer_reference");
  out_->require("GL_EXT_buffer_reference_uvec2");
  out_->declare(
      absl::Substitute("layout(buffer_reference, buffer_reference_align = $0) buffer $1 { $2 at[]; };",
                       view.bytes, view.name, view.type));
  return view.name;
}

std::string Buffers::array(int binding, View view) {
  const Access& access = accesses_[binding];
  if (access.descriptor < 0) return cat(pointer_type(view), "(", access.name, ").at");
  const std::string name = cat(access.name, "_", view.type);
  if (out_->is_new(name))
    out_->declare(absl::Substitute("layout(binding = $0) $1buffer $2$0 { $3 $4[]; };", access.descriptor,
                                   access.qualifier, view.name, view.type, name));
  return name;
}

std::string Buffers::run_pointer(const Place& place, View view) {
  out_->require(kInt64Extension);
  return cat(pointer_type(view), "(packUint2x32(", accesses_[place.binding].name, ") + uint64_t(", place.at,
             ") * ", view.bytes, place.ahead == 0 ? "" : cat("u + ", place.ahead * view.bytes), "u)");
}

std::string Buffers::load_own_of_run(const Place& place, View view) {
  const std::string pointer = run_pointer(place, view);
  const std::string name = cat("own_of_", view.name);
  out_->require("GL_EXT_control_flow_attributes");
  if (out_->is_new(name))
    out_->declare(
        absl::Substitute("$1 own_of_$0($0 run, uint stride) {\n"
                         "  $1 own = run.at[0];\n"
                         "  [[unroll]] for (uint lane = 1u; lane < $2u; ++lane) {\n"
                         "    $1 other = run.at[lane * stride];\n"
                         "    own = gl_SubgroupInvocationID == lane ? other : own;\n"
                         "  }\n"
                         "  return own;\n"
                         "}",
                         view.name, view.type, limits_->subgroup_size));
  return cat(name, "(", pointer, ", ", place.run_stride, "u)");
}

// The number of this invocation's unit, where there is no pointer to a run.
std::string Buffers::own_unit(const Place& place) {
  return cat("(", place.at, ")", place.ahead == 0 ? "" : cat(" + ", place.ahead, "u"),
             place.run_stride == 0 ? "" : cat(" + gl_SubgroupInvocationID * ", place.run_stride, "u"));
}

// One word, to read or to change atomically. In a bounded buffer, the last stands in for those after it.
std::string Buffers::word(int binding, const std::string& at) {
  const Access& access = accesses_[binding];
  if (!access.by_words()) return cat(array(binding, kWords), "[", at, "]");
  return absl::Substitute("$0[$1_first + min($2, $1_last)]", array(binding, kWords), access.name, at);
}

std::string Buffers::load_by_words(int binding, View view, const std::string& at) {
  if (view == kWords) return word(binding, at);
  const int count = view.bytes / kWords.bytes;
  std::string words = cat("uvec", count, "(");
  for (int k = 0; k < count; ++k)
    append(words, word(binding, cat("at + ", k, "u")), k + 1 < count ? ", " : ")");
  const char* unit = "words";
  if (view == kPairs) unit = "packUint2x32(words)";
  if (view == kLongVectors) unit = "u64vec2(packUint2x32(words.xy), packUint2x32(words.zw))";
  const std::string name = cat("load_", accesses_[binding].name, "_", view.type);
  out_->declare(absl::Substitute("$0 $1(uint at) {\n  uvec$2 words = $3;\n  return $4;\n}", view.type, name,
                                 count, words, unit));
  return cat(name, "((", at, ") * ", count, "u)");
}

std::string Buffers::store_by_words(int binding, View view, const std::string& at, const std::string& words) {
  const int count = view.bytes / kWords.bytes;
  const char* split = "unit";
  if (view == kPairs) split = "unpackUint2x32(unit)";
  if (view == kLongVectors) split = "unpackUint2x32(unit.x), unpackUint2x32(unit.y)";
  const std::string& buffer = accesses_[binding].name;
  const std::string name = cat("store_", buffer, "_", view.type);
  std::string function = absl::Substitute("void $0(uint at, $1 unit) {\n  uvec4 words = uvec4($2$3);\n", name,
                                          view.type, split, count == 2 ? ", 0, 0" : "");
  for (int k = 0; k < count; ++k) {
    absl::SubstituteAndAppend(&function, "  if (at + $2u <= $1_last) $0[$1_first + at + $2u] = words[$2];\n",
                              array(binding, kWords), buffer, k);
  }
  out_->declare(function + "}");
  return cat(name, "((", at, ") * ", count, "u, ", words, ");");
}

std::string Buffers::load_unit(const Place& place, View view) {
  const Access& access = accesses_[place.binding];
  if (access.by_words()) return load_by_words(place.binding, view, own_unit(place));
  if (access.reach == Reach::Descriptor) {  // the end of a run may lie outside
    return absl::Substitute("$0[min($1, $2_last / $3u)]", array(place.binding, view), own_unit(place),
                            access.name, view.bytes / kWords.bytes);
  }
  if (place.run_stride != 0) return load_own_of_run(place, view);
  return place.ahead != 0 ? cat(run_pointer(place, view), ".at[0]")
                          : cat(array(place.binding, view), "[", place.at, "]");
}

std::string Buffers::store_unit(const Place& place, View view, const std::string& words) {
  const Access& access = accesses_[place.binding];
  if (access.by_words()) return store_by_words(place.binding, view, own_unit(place), words);
  if (place.run_stride == 0 || access.reach == Reach::Descriptor) {
    return cat(array(place.binding, view), "[", place.run_stride == 0 ? place.at : own_unit(place),
               "] = ", words, ";");
  }
  const std::string stride = place.run_stride == 1 ? "" : cat(" * ", place.run_stride, "u");
  return cat(run_pointer(place, view), ".at[gl_SubgroupInvocationID", stride, "] = ", words, ";");
}

Buffers::PartOfWord Buffers::part_of_word(const Place& place) {
  const bool bytes = info(place.dtype).bytes == 1;
  return {cat(place.at, bytes ? " >> 2u" : " >> 1u"),
          cat("(", place.at, bytes ? " & 3u) * 8u" : " & 1u) * 16u"), bytes ? "0xFFu" : "0xFFFFu"};
}

std::string Buffers::load(const Place& place) {
  const int bytes = info(place.dtype).bytes;
  if (bytes < 4 && place.width == 1) {
    const PartOfWord part = part_of_word(place);
    return cat("(", word(place.binding, part.word), " >> ", part.shift, ") & ", part.mask);
  }
  const View view = view_of(place);
  std::string words = load_unit(place, view);
  if (view == kPairs && bytes < 8) words = cat("unpackUint2x32(", words, ")");
  if (bytes >= 4) return words;
  out_->declare(bytes == 1
                    ? "uvec4 unpack(uint word) { return (uvec4(word) >> uvec4(0, 8, 16, 24)) & 0xFFu; }"
                    : "uvec4 unpack(uvec2 words) { return (words.xxyy >> uvec4(0, 16, 0, 16)) & 0xFFFFu; }");
  return cat("unpack(", words, ")");
}

std::string Buffers::store(const Place& place, const std::string& bits) {
  const int bytes = info(place.dtype).bytes;
  if (bytes < 4 && place.width == 1) {  // other invocations own the rest of the word
    const PartOfWord part = part_of_word(place);
    const std::string change = absl::Substitute("{ atomicAnd($0, ~($2 << $1)); atomicOr($0, $3 << $1); }",
                                                word(place.binding, part.word), part.shift, part.mask, bits);
    const Access& access = accesses_[place.binding];
    return access.by_words() ? cat("if ((", part.word, ") <= ", access.name, "_last) ", change) : change;
  }
  std::string words = bits;
  if (bytes == 1) {
    out_->declare("uint pack_bytes(uvec4 v) { return v.x | v.y << 8u | v.z << 16u | v.w << 24u; }");
    words = cat("pack_bytes(", bits, ")");
  } else if (bytes == 2) {
    words = cat(bits, ".xz | ", bits, ".yw << 16u");
  }
  const View view = view_of(place);
  if (view == kPairs && bytes < 8) words = cat("packUint2x32(", words, ")");
  return store_unit(place, view, words);
}

std::string Buffers::store_maximum(const Place& place, const std::string& bits) {
  return cat("atomicMax(", word(place.binding, place.at), ", ", bits, ");");
}

}  // namespace vkfuse::detail

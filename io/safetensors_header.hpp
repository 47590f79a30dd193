#pragma once

// The header of a safetensors file: a 64-bit length, and that many bytes of JSON, which give each tensor's
// type, shape and range of the bytes that follow. This touches no file and no device. Its errors leave naming
// the file to the caller.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "io/arrays.hpp"
#include "vkfuse/safetensors.hpp"

namespace vkfuse::detail {

inline constexpr std::size_t kSafetensorsLengthBytes = 8;

/// The bytes of JSON in a file of `file_bytes`, which has them all. `start` is its first eight, if it has so
/// many.
std::size_t safetensors_json_bytes(std::string_view start, std::uint64_t file_bytes);

/// Reads that JSON, and checks that the tensors fill the rest of the file, with no gap or overlap.
Safetensors<FileLayout> parse_safetensors_json(std::string_view json, std::uint64_t file_bytes);

/// A tensor to be written.
struct SafetensorsEntry {
  std::string name;
  DType dtype;
  Shape shape;
};

/// What precedes these tensors, in this order. Its length is a multiple of eight.
std::string format_safetensors_header(const std::vector<SafetensorsEntry>& entries,
                                      const std::map<std::string, std::string>& metadata);

/// A name from a file as messages quote it: in ASCII, and not too long.
std::string quote_name(std::string_view name);

}  // namespace vkfuse::detail

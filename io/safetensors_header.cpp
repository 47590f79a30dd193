#include "io/safetensors_header.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <set>
#include <utility>

#include "absl/strings/escaping.h"
#include "nlohmann/json.hpp"

namespace vkfuse::detail {
namespace {

using Json = nlohmann::json;

constexpr const char* kMetadata = "__metadata__";
constexpr std::uint64_t kLongestJson = 100'000'000;  // the format's own limit

struct TypeName {
  DType dtype;
  std::string_view name;
};
constexpr std::array<TypeName, 13> kTypeNames = {{{bool_, "BOOL"},
                                                  {int8, "I8"},
                                                  {int16, "I16"},
                                                  {int32, "I32"},
                                                  {int64, "I64"},
                                                  {uint8, "U8"},
                                                  {uint16, "U16"},
                                                  {uint32, "U32"},
                                                  {uint64, "U64"},
                                                  {float16, "F16"},
                                                  {bfloat16, "BF16"},
                                                  {float32, "F32"},
                                                  {float64, "F64"}}};

template <class... Parts>
[[noreturn]] void refuse_tensor(ErrorCode code, const std::string& name, const Parts&... parts) {
  refuse(code, "tensor ", quote_name(name), " ", parts...);
}

DType read_dtype(const std::string& name, const Json& entry) {
  const auto field = entry.find("dtype");
  if (field == entry.end() || !field->is_string()) refuse_tensor(ErrorCode::Io, name, "names no dtype");
  const auto& text = field->get_ref<const std::string&>();
  const auto* const type = std::ranges::find(kTypeNames, text, &TypeName::name);
  if (type == kTypeNames.end()) {
    refuse_tensor(ErrorCode::Unsupported, name, "has the dtype ", quote_name(text), ", which vkfuse lacks");
  }
  return type->dtype;
}

std::vector<std::int64_t> read_counts(const std::string& name, const Json& entry, const char* key) {
  const auto is_count = [](const Json& item) {
    return item.is_number_unsigned() && item.get<std::uint64_t>() <= std::numeric_limits<std::int64_t>::max();
  };
  const auto field = entry.find(key);
  if (field == entry.end() || !field->is_array() || !std::ranges::all_of(*field, is_count)) {
    refuse_tensor(ErrorCode::Io, name, "needs '", key, "' to be a list of whole numbers from 0 to 2^63 - 1");
  }
  return field->get<std::vector<std::int64_t>>();
}

/// Its `data_offset` counts from the end of the header.
FileLayout read_entry(const std::string& name, const Json& entry) {
  const DType dtype = read_dtype(name, entry);
  const std::vector<std::int64_t> lengths = read_counts(name, entry, "shape");
  const std::vector<std::int64_t> offsets = read_counts(name, entry, "data_offsets");
  if (lengths.size() > max_rank) {
    refuse_tensor(ErrorCode::Unsupported, name, "has ", lengths.size(), " axes, but a tensor has at most ",
                  max_rank);
  }
  if (offsets.size() != 2 || offsets[0] > offsets[1]) {
    refuse_tensor(ErrorCode::Io, name, "needs 'data_offsets' to be a start and an end, in that order");
  }
  const auto bytes = static_cast<std::uint64_t>(offsets[1] - offsets[0]);
  if (count_bytes(dtype, lengths) != bytes) {
    refuse_tensor(ErrorCode::Io, name, "is ", describe_array(dtype, lengths), ", which does not fit its ",
                  bytes, " bytes");
  }
  return {.dtype = dtype,
          .byte_order = std::endian::little,
          .shape = lengths,
          .data_offset = static_cast<std::uint64_t>(offsets[0]),
          .data_bytes = bytes};
}

/// Takes each entry from the parser as it ends, so that the document is never in memory whole. That also
/// shows a repeated key, of which a parsed object would keep only one.
class EntryReader {
 public:
  /// Returns whether the parser must keep what it has just read.
  bool note(int depth, Json::parse_event_t event, const Json& parsed) {
    using Event = Json::parse_event_t;
    constexpr int kDeepest = 16;
    if (depth > kDeepest) refuse(ErrorCode::Io, "its header is nested too deeply");
    if (event == Event::key) {
      note_key(depth, parsed.get_ref<const std::string&>());
    } else if (depth == 1 && event == Event::object_end) {
      if (name_ == kMetadata) {
        read_metadata(parsed);
      } else {
        content_.tensors[name_] = read_entry(name_, parsed);
      }
      return false;
    } else if (depth == 1 && event != Event::object_start && !(name_ == kMetadata && parsed.is_null())) {
      refuse(ErrorCode::Io, "the entry ", quote_name(name_), " of its header is not an object");
    }
    return true;
  }

  Safetensors<FileLayout> finish() { return std::move(content_); }

 private:
  void note_key(int depth, const std::string& key) {
    if (depth > 2) return;
    if (!(depth == 1 ? names_ : fields_).insert(key).second) {
      refuse(ErrorCode::Io, "its header repeats the key ", quote_name(key));
    }
    if (depth == 2) return;
    name_ = key;
    fields_.clear();
  }

  void read_metadata(const Json& entry) {
    for (const auto& item : entry.items()) {
      if (!item.value().is_string())
        refuse(ErrorCode::Io, "its metadata ", quote_name(item.key()), " is not a string");
      content_.metadata[item.key()] = item.value().get<std::string>();
    }
  }

  Safetensors<FileLayout> content_;
  std::string name_;  // of the entry being read
  std::set<std::string> names_;
  std::set<std::string> fields_;
};

void check_ranges(const std::map<std::string, FileLayout>& tensors, std::uint64_t data_bytes) {
  std::vector<const std::pair<const std::string, FileLayout>*> in_order;
  in_order.reserve(tensors.size());
  for (const auto& tensor : tensors) in_order.push_back(&tensor);
  std::ranges::sort(in_order, {}, [](const auto* tensor) {
    return std::pair(tensor->second.data_offset, tensor->second.data_bytes);
  });
  std::uint64_t end = 0;
  for (const auto* tensor : in_order) {
    const auto& [name, layout] = *tensor;
    if (layout.data_offset != end) {
      refuse_tensor(ErrorCode::Io, name, layout.data_offset < end ? "overlaps another" : "leaves a gap",
                    ": it starts at byte ", layout.data_offset, " of the data, not at ", end);
    }
    end += layout.data_bytes;
    if (end > data_bytes) {
      refuse(ErrorCode::Io, "it is truncated: tensor ", quote_name(name), " ends at byte ", end,
             " of the data, but only ", data_bytes, " follow the header");
    }
  }
  if (end != data_bytes) refuse(ErrorCode::Io, "its last ", data_bytes - end, " bytes belong to no tensor");
}

}  // namespace

std::string quote_name(std::string_view name) {
  constexpr std::size_t kLongest = 200;
  return absl::StrCat("'", absl::CHexEscape(std::string(name.substr(0, kLongest))),
                      name.size() > kLongest ? "...'" : "'");
}

std::size_t safetensors_json_bytes(std::string_view start, std::uint64_t file_bytes) {
  if (start.size() < kSafetensorsLengthBytes) {
    refuse(ErrorCode::Io, "it is truncated: ", file_bytes, " bytes are too few for a safetensors header");
  }
  if (start == "version ")
    refuse(ErrorCode::Io, "it is a Git LFS pointer; fetch the file with 'git lfs pull'");
  std::uint64_t length = 0;
  for (std::size_t at = kSafetensorsLengthBytes; at-- > 0;)
    length = (length << 8U) | static_cast<std::uint8_t>(start[at]);
  if (length > kLongestJson) {
    refuse(ErrorCode::Io, "it is not a safetensors file: its header would take ", length, " bytes");
  }
  if (length > file_bytes - kSafetensorsLengthBytes) {
    refuse(ErrorCode::Io, "it is truncated: its header takes ", length, " bytes, and the whole file has ",
           file_bytes);
  }
  return length;
}

Safetensors<FileLayout> parse_safetensors_json(std::string_view json, std::uint64_t file_bytes) {
  // The parser would take a zero byte for the end.
  if (!json.starts_with('{') || json.find('\0') != std::string_view::npos) {
    refuse(ErrorCode::Io, "it is not a safetensors file: its header is not a JSON object");
  }
  EntryReader reader;
  try {
    const Json emptied =
        Json::parse(json.begin(), json.end(), [&](int depth, Json::parse_event_t event, const Json& parsed) {
          return reader.note(depth, event, parsed);
        });
  } catch (const Json::parse_error& error) {
    refuse(ErrorCode::Io, "its header is not valid JSON at byte ", error.byte);
  } catch (const Json::out_of_range&) {
    refuse(ErrorCode::Io, "its header has a number that is too large");
  }
  Safetensors<FileLayout> content = reader.finish();
  const std::uint64_t header_bytes = kSafetensorsLengthBytes + json.size();
  check_ranges(content.tensors, file_bytes - header_bytes);
  for (auto& [name, layout] : content.tensors) layout.data_offset += header_bytes;
  return content;
}

std::string format_safetensors_header(const std::vector<SafetensorsEntry>& entries,
                                      const std::map<std::string, std::string>& metadata) {
  Json header = Json::object();
  if (!metadata.empty()) header[kMetadata] = metadata;
  std::uint64_t end = 0;
  for (const auto& [name, dtype, shape] : entries) {
    if (name == kMetadata)
      refuse(ErrorCode::InvalidArgument, "the format reserves the name ", quote_name(name));
    const std::uint64_t start = std::exchange(end, end + count_bytes(dtype, shape).value_or(0));
    header[name] = {{"dtype", std::ranges::find(kTypeNames, dtype, &TypeName::dtype)->name},
                    {"shape", std::vector(shape.begin(), shape.end())},
                    {"data_offsets", {start, end}}};
  }
  std::string json;
  try {
    json = header.dump();
  } catch (const Json::type_error&) {
    refuse(ErrorCode::InvalidArgument, "a name or a metadata string is not valid UTF-8");
  }
  json.resize((json.size() + 7) / 8 * 8, ' ');
  if (json.size() > kLongestJson) {
    refuse(ErrorCode::InvalidArgument, "the header would take ", json.size(),
           " bytes, but the format allows ", kLongestJson);
  }
  std::string length(kSafetensorsLengthBytes, '\0');
  for (std::size_t at = 0; at < length.size(); ++at) length[at] = static_cast<char>(json.size() >> (8 * at));
  return length + json;
}

}  // namespace vkfuse::detail

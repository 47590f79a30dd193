#include "io/npy_header.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>
#include <optional>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "io/arrays.hpp"

namespace vkfuse::detail {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";

/// NumPy's name for a type, without the byte order.
struct TypeCode {
  std::string_view code;
  DType dtype;
};
constexpr std::array<TypeCode, 12> kTypeCodes = {{{"b1", bool_},
                                                  {"i1", int8},
                                                  {"i2", int16},
                                                  {"i4", int32},
                                                  {"i8", int64},
                                                  {"u1", uint8},
                                                  {"u2", uint16},
                                                  {"u4", uint32},
                                                  {"u8", uint64},
                                                  {"f2", float16},
                                                  {"f4", float32},
                                                  {"f8", float64}}};

/// The start of some text from the file, made safe to print.
std::string quote(std::string_view text) {
  return absl::StrCat("\"", absl::CHexEscape(std::string(text.substr(0, 24))), "\"");
}

/// Reads the few Python literals that a header has.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  bool accept(std::string_view token) {
    skip_space();
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!accept(token)) fail_expecting(quote(token));
  }

  void expect_end() {
    skip_space();
    if (!rest_.empty()) fail_expecting("nothing more");
  }

  /// Calls `item` for each of the items up to `close`, which have commas between them and perhaps after.
  template <class Item>
  void items(std::string_view close, const Item& item) {
    while (!accept(close)) {
      item();
      if (!accept(",")) return expect(close);
    }
  }

  std::string_view string() {
    accept("u");  // Python 2 marked Unicode so
    const bool opens = rest_.starts_with('\'') || rest_.starts_with('"');
    const std::size_t end = opens ? rest_.find(rest_[0], 1) : std::string_view::npos;
    if (end == std::string_view::npos) fail_expecting("a string");
    const std::string_view text = rest_.substr(1, end - 1);
    rest_.remove_prefix(end + 1);
    return text;
  }

  bool boolean() {
    if (accept("True")) return true;
    if (!accept("False")) fail_expecting("True or False");
    return false;
  }

  std::int64_t length() {
    skip_space();
    std::int64_t value = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    if (error != std::errc{} || value < 0) fail_expecting("a length from 0 to 2^63 - 1");
    rest_.remove_prefix(static_cast<std::size_t>(end - rest_.data()));
    accept("L");  // Python 2 marked long integers so
    return value;
  }

 private:
  void skip_space() { rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size())); }

  [[noreturn]] void fail_expecting(const std::string& what) const {
    refuse(ErrorCode::Io, "its header is damaged: expected ", what, " at ",
           rest_.empty() ? "its end" : quote(rest_));
  }

  std::string_view rest_;
};

/// What NumPy keeps under a type code that we have no type for.
const char* describe_foreign(std::string_view code) {
  if (code.starts_with('c')) return "complex numbers; save the real and imaginary parts apart";
  if (code.starts_with('O')) return "pickled Python objects";
  if (code.starts_with('U') || code.starts_with('S')) return "strings";
  if (code.starts_with('M') || code.starts_with('m')) return "dates or durations; save them as int64";
  if (code.starts_with('V')) return "raw bytes, which is how NumPy saves bfloat16; save those as float32";
  return "elements other than bool, and integers and floats of up to 64 bits";
}

void read_type(Scanner& scanner, FileLayout& header) {
  if (scanner.accept("[")) refuse(ErrorCode::Unsupported, "it holds records; save each field apart");
  const std::string_view descr = scanner.string();
  if (descr.starts_with('<')) header.byte_order = std::endian::little;
  if (descr.starts_with('>')) header.byte_order = std::endian::big;
  const std::string_view code = descr.substr(descr.find_first_of("<>|=") == 0 ? 1 : 0);
  const auto* const known = std::ranges::find(kTypeCodes, code, &TypeCode::code);
  if (known == kTypeCodes.end()) {
    refuse(ErrorCode::Unsupported, "its type ", quote(descr), " is not supported: ", describe_foreign(code));
  }
  header.dtype = known->dtype;
}

Shape read_shape(Scanner& scanner) {
  std::vector<std::int64_t> lengths;
  scanner.expect("(");
  scanner.items(")", [&] { lengths.push_back(scanner.length()); });
  if (lengths.size() > max_rank) {
    refuse(ErrorCode::Unsupported, "it has ", lengths.size(), " axes, but a tensor has at most ", max_rank);
  }
  return lengths;
}

FileLayout read_dictionary(std::string_view text) {
  FileLayout header;
  std::vector<std::string_view> missing = {"descr", "fortran_order", "shape"};
  Scanner scanner(text);
  scanner.expect("{");
  scanner.items("}", [&] {
    const std::string_view key = scanner.string();
    if (std::erase(missing, key) == 0) {
      refuse(ErrorCode::Io, "its header is damaged: the key ", quote(key), " is unknown or repeated");
    }
    scanner.expect(":");
    if (key == "descr") read_type(scanner, header);
    if (key == "fortran_order") header.fortran_order = scanner.boolean();
    if (key == "shape") header.shape = read_shape(scanner);
  });
  scanner.expect_end();
  if (!missing.empty()) refuse(ErrorCode::Io, "its header is damaged: it has no key ", quote(missing[0]));
  return header;
}

/// The part of `start` that holds the dictionary. The data follows it.
std::string_view find_dictionary(std::string_view start) {
  if (start.empty()) refuse(ErrorCode::Io, "it is empty");
  if (start.starts_with("PK")) {
    refuse(ErrorCode::Unsupported, "it is a zip archive, such as an .npz; unzip it and load the .npy files");
  }
  if (!kMagic.starts_with(start.substr(0, kMagic.size()))) {
    refuse(ErrorCode::Io, "it is not a .npy file: it starts with ", quote(start));
  }
  const auto require = [&](std::size_t bytes) {
    if (start.size() < bytes)
      refuse(ErrorCode::Io, "it is truncated: it ends in its header, at byte ", start.size());
  };
  const auto byte = [&](std::size_t at) -> std::uint32_t {
    require(at + 1);
    return static_cast<unsigned char>(start[at]);
  };
  const std::uint32_t major = byte(kMagic.size());
  const std::uint32_t minor = byte(kMagic.size() + 1);
  if (major < 1 || major > 3 || minor != 0) {
    refuse(ErrorCode::Unsupported, "its format has version ", major, ".", minor, ", not 1.0, 2.0 or 3.0");
  }
  // Version 2 widened the length. Version 3 allows UTF-8, which only the names of a record's fields need.
  const std::size_t length_at = kMagic.size() + 2;
  const std::size_t first = length_at + (major == 1 ? 2 : 4);
  std::size_t length = 0;
  for (std::size_t at = first; at-- > length_at;) length = (length << 8U) | byte(at);
  if (length > kLongestNpyHeader - first) {
    refuse(ErrorCode::Unsupported, "its header is too large: ", length, " bytes");
  }
  require(first + length);
  return start.substr(first, length);
}

}  // namespace

FileLayout parse_npy_header(std::string_view start, std::uint64_t file_bytes) {
  const std::string_view dictionary = find_dictionary(start);
  FileLayout header = read_dictionary(dictionary);
  header.data_offset = static_cast<std::uint64_t>(dictionary.end() - start.begin());

  const std::string array = describe_array(header.dtype, header.shape);
  const std::optional<std::uint64_t> needed = count_bytes(header.dtype, header.shape);
  if (!needed) refuse(ErrorCode::Unsupported, array, " is too large: it takes 2^64 bytes or more");
  if (const std::uint64_t present = file_bytes - header.data_offset; present != *needed) {
    refuse(ErrorCode::Io,
           present < *needed ? "it is truncated: " : "it holds more than its first array: ", array, " takes ",
           *needed, " bytes, but ", present, " follow the header");
  }
  header.data_bytes = *needed;
  return header;
}

std::string format_npy_header(DType dtype, const Shape& shape) {
  const auto* const type = std::ranges::find(kTypeCodes, dtype, &TypeCode::dtype);
  if (type == kTypeCodes.end()) {
    refuse(ErrorCode::InvalidType, "NumPy has no ", std::string(to_string(dtype)),
           "; convert it to float32 with astype, which loses nothing");
  }
  const char* const native = std::endian::native == std::endian::little ? "<" : ">";
  std::string text = absl::StrCat("{'descr': '", itemsize(dtype) == 1 ? "|" : native, std::string(type->code),
                                  "', 'fortran_order': False, 'shape': (", absl::StrJoin(shape, ", "),
                                  shape.size() == 1 ? ",), }" : "), }");
  // NumPy leaves room for the first length to grow to 21 digits, and starts the data at a multiple of 64.
  constexpr std::size_t kPrefix = kMagic.size() + 4;
  if (!shape.empty()) text.append(21 - std::to_string(shape[0]).size(), ' ');
  text.append(64 - ((kPrefix + text.size() + 1) % 64), ' ');
  text += '\n';
  const std::string version_and_length = {1, 0, static_cast<char>(text.size() & 0xffU),
                                          static_cast<char>(text.size() >> 8U)};
  return std::string(kMagic) + version_and_length + text;
}

}  // namespace vkfuse::detail

#include "io/npy_header.hpp"

#include "tests/io/npy_files.hpp"
#include "tests/support/checks.hpp"

namespace vkfuse::test {
namespace {

using detail::FileLayout;
using detail::format_npy_header;

FileLayout parse(std::string_view file) { return detail::parse_npy_header(file, file.size()); }
FileLayout parse_dictionary(std::string_view dictionary) { return parse(npy_file(dictionary)); }
FileLayout parse_array(const std::string& descr, const std::string& shape) {
  return parse_dictionary(npy_dictionary(descr, shape));
}

TEST_CASE("a .npy header is read in every version and spelling", "[host][npy]") {
  const std::string data(12, '\0');
  for (const std::string_view dictionary : {
           "{'descr': '>i2', 'fortran_order': True, 'shape': (2, 3), }      \n",
           R"({"shape":(2,3,),"fortran_order":True,"descr":">i2"})",
           "{u'descr': u'>i2', u'fortran_order': True, u'shape': (2L, 3L)}\r\n",
           " {\n\t'descr' : '>i2' ,\n\t'fortran_order' : True ,\n\t'shape' : ( 2 , 3 )\n}",
       }) {
    for (const char version : {1, 2, 3}) {
      INFO(dictionary << " in version " << int{version});
      const std::string file = npy_file(dictionary, data, version);
      const FileLayout header = parse(file);
      CHECK(header.dtype == int16);
      CHECK(header.byte_order == std::endian::big);
      CHECK(header.fortran_order);
      CHECK(header.shape == Shape{2, 3});
      CHECK(header.data_offset == file.size() - 12);
      CHECK(header.data_bytes == 12);
    }
  }
  for (const char* descr : {"=f4", "|f4", "f4"})
    CHECK(parse_array(descr, "(0,)").byte_order == std::endian::native);
  CHECK(parse_dictionary(npy_dictionary("<f4", "(0,)") + std::string(60000, ' ')).data_offset > 60000);
}

TEST_CASE("a .npy header that is damaged says where", "[host][npy]") {
  CHECK_FAILS(parse(""), Io, "it is empty");
  CHECK_FAILS(parse("1.0,2.0\n"), Io, R"(not a .npy file: it starts with "1.0,2.0\n")");
  CHECK_FAILS(parse_dictionary(""), Io, R"(expected "{" at its end)");
  CHECK_FAILS(parse_dictionary("{'descr"), Io, "expected a string");
  CHECK_FAILS(parse_dictionary("{'descr': '<f4', 'shape': (0,)}"), Io, R"(no key "fortran_order")");
  CHECK_FAILS(parse_dictionary("{'shape': (), 'shape': ()}"), Io, R"("shape" is unknown or repeated)");
  CHECK_FAILS(parse_dictionary("{'strides': ()}"), Io, R"("strides" is unknown or repeated)");
  CHECK_FAILS(parse_dictionary("{'fortran_order': 1}"), Io, R"(expected True or False at "1}")");
  CHECK_FAILS(parse_dictionary(npy_dictionary("<f4", "(0,)") + "x"), Io, "expected nothing more");
  CHECK_FAILS(parse_array("<f4", "(2 3)"), Io, "expected \")\" at \"3)");
  CHECK_FAILS(parse_array("<f4", "(2.5,)"), Io, "at \".5,)");
  for (const char* shape : {"(-1,)", "(,)", "(9223372036854775808,)"}) {
    CHECK_FAILS(parse_array("<f4", shape), Io, "expected a length");
  }
}

TEST_CASE("a .npy header that is not supported says why", "[host][npy]") {
  CHECK_FAILS(parse("PK\x03\x04"), Unsupported, ".npz");
  CHECK_FAILS(parse(npy_file("{}", "", 4)), Unsupported, "version 4.0");
  CHECK_FAILS(parse_array("<c8", "()"), Unsupported, R"("<c8" is not supported: complex)");
  CHECK_FAILS(parse_array("|O", "()"), Unsupported, "pickled");
  CHECK_FAILS(parse_array("<U3", "()"), Unsupported, "strings");
  CHECK_FAILS(parse_array("<M8[ns]", "()"), Unsupported, "dates");
  CHECK_FAILS(parse_array("<V2", "()"), Unsupported, "bfloat16");
  CHECK_FAILS(parse_array("<f16", "()"), Unsupported, "up to 64 bits");
  CHECK_FAILS(parse_array("", "()"), Unsupported, "not supported");
  CHECK_FAILS(parse_dictionary("{'descr': [('x', '<f4')]}"), Unsupported, "records");
  CHECK_FAILS(parse_array("<f4", "(1,1,1,1,1,1,1,1,0)"), Unsupported, "9 axes");
}

TEST_CASE("a .npy header must account for the file's size", "[host][npy]") {
  const std::string file = npy_file(npy_dictionary("<f4", "(2,)"), "12345678", 2);
  for (std::size_t size = 1; size < file.size(); ++size)
    CHECK_FAILS(parse(file.substr(0, size)), Io, "truncated");
  CHECK_FAILS(parse(file + "9"), Io, "more than its first array: float32[2] takes 8 bytes, but 9 follow");
  CHECK_FAILS(parse_array("<f8", "(1000000000000,)"), Io, "takes 8000000000000 bytes, but 0 follow");
  // The product wraps to the 0 bytes that are there.
  CHECK_FAILS(parse_array("|u1", "(4294967296, 4294967296)"), Unsupported, "too large");
  CHECK_FAILS(parse(std::string("\x93NUMPY\x02\x00\xff\xff\xff\xff", 12)), Unsupported, "4294967295 bytes");
}

/// One random edit: a changed byte, a gap, a piece of Python, or a cut.
void mutate(std::string& text, Random& random) {
  const std::size_t at = random.index(text.size() + 1);
  const double choice = random.real(0, 1);
  if (choice < 0.3) {
    text.replace(at, 1, 1, static_cast<char>(random.bits()));
  } else if (choice < 0.55) {
    text.erase(at, random.index(6));
  } else if (choice < 0.95) {
    text.insert(at, random.pick({"'",
                                 "\"",
                                 ",",
                                 " ",
                                 "(",
                                 ")",
                                 "{",
                                 "}",
                                 "[",
                                 ":",
                                 "-",
                                 "L",
                                 "u",
                                 "0",
                                 "1",
                                 "0, ",
                                 "1, 1, 1, ",
                                 "4294967296, ",
                                 "99999999999999999999",
                                 "'shape': (), ",
                                 "True"}));
  } else {
    text.resize(at);
  }
}

TEST_CASE("a fuzzed .npy header is refused in print or describes its file", "[host][npy]") {
  Random random(1);
  int accepted = 0;
  constexpr int kRounds = 30000;
  for (int round = 0; round < kRounds; ++round) {
    std::string dictionary = npy_dictionary(random.pick({"<f4", ">i4", "<u4"}),
                                            random.pick({"(6,)", "(2, 3)", "(1, 3, 2)"}), random.chance(0.5));
    for (std::int64_t edits = random.integer(0, 3); edits > 0; --edits) mutate(dictionary, random);
    std::string file = npy_file(dictionary, std::string(24, 'x'), static_cast<char>(random.integer(1, 3)));
    if (random.chance(0.3)) mutate(file, random);
    // With no spare capacity, so that a sanitizer sees any read past the end.
    const std::vector<char> bytes(file.begin(), file.end());
    bool sound = true;
    try {
      const FileLayout header = parse({bytes.data(), bytes.size()});
      auto size = static_cast<double>(itemsize(header.dtype));
      for (const std::int64_t length : header.shape) size *= static_cast<double>(length);
      const std::string again = format_npy_header(header.dtype, header.shape);
      sound = header.data_offset + header.data_bytes == file.size() &&
              size == static_cast<double>(header.data_bytes) &&
              detail::parse_npy_header(again, again.size() + header.data_bytes).shape == header.shape;
      ++accepted;
    } catch (const Error& error) {
      const std::string_view message = error.what();
      sound = (error.code() == ErrorCode::Io || error.code() == ErrorCode::Unsupported) &&
              message.size() < 300 &&
              std::ranges::all_of(message, [](char c) { return c >= ' ' && c <= '~'; });
    }
    if (!sound) FAIL("round " << round << ": " << dictionary);
  }
  CHECK(accepted > kRounds / 10);
  CHECK(accepted < kRounds / 2);
}

}  // namespace
}  // namespace vkfuse::test

#include <filesystem>
#include <fstream>
#include <iterator>

#include "io/safetensors_header.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/temporary_folder.hpp"

namespace vkfuse::test {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;
using Metadata = std::map<std::string, std::string>;

std::string safetensors_file(const std::string& json, const std::string& data = "") {
  std::string length(8, '\0');
  for (std::size_t at = 0; at < 8; ++at) length[at] = static_cast<char>(json.size() >> (8 * at));
  return length + json + data;
}

std::string entry(const std::string& name, const std::string& dtype, const std::string& shape,
                  const std::string& offsets) {
  return '"' + name + R"(":{"dtype":")" + dtype + R"(","shape":[)" + shape + R"(],"data_offsets":[)" +
         offsets + "]}";
}

struct Folder : TemporaryFolder {
  fs::path file = path() / "x.safetensors";

  void write(const std::string& content) const { std::ofstream(file, std::ios::binary) << content; }
  [[nodiscard]] std::string content() const {
    std::ifstream in(file, std::ios::binary);
    return {std::istreambuf_iterator<char>(in), {}};
  }
  [[nodiscard]] std::ptrdiff_t entries() const { return std::distance(fs::directory_iterator(path()), {}); }
  [[nodiscard]] Safetensors<Tensor> loaded() const { return load_safetensors(file, reference_device()); }
  [[nodiscard]] Safetensors<Tensor> loaded(const std::string& entries, const std::string& data = "") const {
    write(safetensors_file("{" + entries + "}", data));
    return loaded();
  }
};

TEST_CASE_METHOD(Folder, "safetensors keeps every type, views, scalars, empty tensors and metadata",
                 "[safetensors]") {
  const Device device = test_device();
  std::map<std::string, Tensor> tensors = {{"view", matrix_transpose(ramp({2, 3}, device) * 2)},
                                           {"", asarray(7, device)},
                                           {"empty", zeros({0, 3}, {.device = device})},
                                           {"\"quoted\"\n\\ é\0"s, full({2, 2}, 1.5, {.device = device})}};
  for (const DType dtype : types_of())
    tensors[std::string(to_string(dtype))] = upload(edge_tensor(dtype), device);
  const Metadata metadata = {{"format", "pt"}, {"note", "\"}, é"}};
  save_safetensors(file, tensors, metadata);

  const Safetensors<Tensor> back = load_safetensors(file, device);
  CHECK(back.metadata == metadata);
  REQUIRE(back.tensors.size() == tensors.size());
  for (const auto& [name, tensor] : tensors) {
    INFO(name);
    CHECK(back.tensors.at(name).device() == device);
    CHECK_THAT(back.tensors.at(name), Matches(tensor));
  }
  CHECK(entries() == 1);
}

TEST_CASE_METHOD(Folder, "a saved safetensors file has the format's bytes, each tensor aligned",
                 "[host][safetensors]") {
  const Device device = reference_device();
  save_safetensors(file, {{"a", ramp({3}, device, uint8)}, {"b", ramp({1, 2}, device, int16)}}, {{"k", "v"}});
  CHECK(content() ==
        safetensors_file(R"({"__metadata__":{"k":"v"},"a":{"data_offsets":[4,7],"dtype":"U8","shape":[3]},)"
                         R"("b":{"data_offsets":[0,4],"dtype":"I16","shape":[1,2]}}   )",
                         "\0\0\1\0\0\1\2"s));
  save_safetensors(file, {});
  CHECK(content() == safetensors_file("{}      "));
  CHECK(loaded().tensors.empty());
}

TEST_CASE_METHOD(Folder, "safetensors loads unaligned tensors in any order, and any bool byte",
                 "[host][safetensors]") {
  const auto back =
      loaded(entry("f", "F32", "", "3,7") + R"(, "__metadata__": null, )" + entry("b", "BOOL", "3", "0,3") +
                 R"(, "e": {"later": [{}], "dtype": "BF16", "shape": [0], "data_offsets": [3, 3]})",
             "\0\2\xff\0\0\xc0\x3f"s);
  CHECK_THAT(back.tensors.at("f"), Matches(float32, {}, {1.5}));
  CHECK_THAT(back.tensors.at("b"), Matches(bool_, {3}, {0, 1, 1}));
  CHECK_THAT(back.tensors.at("e"), Matches(bfloat16, {0}, {}));
}

TEST_CASE_METHOD(Folder, "map_safetensors leaves tensors on disk, even those that no device holds",
                 "[host][safetensors]") {
  const std::string header = safetensors_file("{" + entry("n", "I64", "2", "0,16") + "," +
                                              entry("w", "U8", "8,1073741824", "16,8589934608") + "}");
  write(header + "\5\0\0\0\0\0\0\0\6\0\0\0\0\0\0\0"s);
  fs::resize_file(file, header.size() + 8589934608);  // sparse
  const Safetensors<HostArray> mapped = map_safetensors(file);
  CHECK(mapped.tensors.at("w").size() == std::int64_t{1} << 33);
  CHECK_THAT(mapped.tensors.at("n").slice(1, 2).to_tensor(reference_device()), Matches(int64, {1}, {6}));
  CHECK_FAILS(loaded(), Unsupported, "tensor 'w'");
  CHECK_FAILS(load_safetensors(file, null_device({.emulate = Emulate::Minimal})), Unsupported, "tensor 'n'");

  fs::resize_file(file, header.size());
  CHECK_FAILS(mapped.tensors.at("n").to_tensor(reference_device()), Io, "truncated while being read");
}

TEST_CASE_METHOD(Folder, "a damaged safetensors file is an error that says where", "[host][safetensors]") {
  CHECK_FAILS(loaded(), Io, "load_safetensors: '" + file.string() + "': cannot open it");
  for (const auto& [bytes, cause] : std::vector<std::pair<std::string, std::string>>{
           {"", "too few"},
           {"version https://git-lfs", "Git LFS"},
           {std::string(16, '\xff'), "not a safetensors file"},
           {safetensors_file("{}").substr(0, 9), "its header takes 2 bytes"},
           {safetensors_file(""), "not a JSON object"},
           {safetensors_file("[]"), "not a JSON object"},
           {safetensors_file("{}\0x"s), "not a JSON object"},
           {safetensors_file("{} {}"), "not valid JSON at byte 4"},
           {safetensors_file("{\"\xff\":{}}"), "not valid JSON"},
           {safetensors_file(R"({"a":{"b":)" + std::string(100'000, '[')), "nested too deeply"},
           {safetensors_file(R"({"a":[]})"), "'a' of its header is not an object"},
           {safetensors_file(R"({"a":null})"), "'a' of its header is not an object"},
           {safetensors_file(R"({"a":{}})"), "tensor 'a' names no dtype"},
           {safetensors_file(R"({"a":{"dtype":"U8","dtype":"I8"}})"), "repeats the key 'dtype'"},
           {safetensors_file(R"({"__metadata__":{"n":1}})"), "metadata 'n' is not a string"}}) {
    write(bytes);
    CHECK_FAILS(loaded(), Io, cause);
  }
  const std::string first = entry("a", "U8", "2", "0,2") + ",";
  CHECK_FAILS(loaded(first + entry("a", "U8", "2", "2,4"), "1234"), Io, "repeats the key 'a'");
  CHECK_FAILS(loaded(first + entry("b", "U8", "3", "1,4"), "1234"), Io, "tensor 'b' overlaps another");
  CHECK_FAILS(loaded(first + entry("b", "U8", "1", "3,4"), "1234"), Io, "tensor 'b' leaves a gap");
  CHECK_FAILS(loaded(first + entry("b", "U8", "3", "2,5"), "1234"), Io,
              "truncated: tensor 'b' ends at byte 5");
  CHECK_FAILS(loaded(first + entry("b", "U8", "1", "2,3"), "1234"), Io, "last 1 bytes belong to no tensor");
  CHECK_FAILS(loaded(entry("a", "F32", "2", "0,4"), "1234"), Io,
              "float32[2], which does not fit its 4 bytes");
  CHECK_FAILS(loaded(entry("a", "U8", "4294967296,4294967296", "0,0")), Io, "does not fit its 0 bytes");
  for (const char* offsets : {"4,0", "0", "0,4,4", "-4,0", "0,4.0", "0,\"4\"", "18446744073709551612,0"}) {
    CHECK_FAILS(loaded(entry("a", "U8", "4", offsets), "1234"), Io, "'data_offsets'");
  }
  for (const char* shape : {"-1", "1.0", "[1]", "9223372036854775808,0", "null"}) {
    CHECK_FAILS(loaded(entry("a", "U8", shape, "0,0")), Io, "'shape'");
  }
  CHECK_FAILS(loaded(entry("a", "U8", "1e999", "0,0")), Io, "too large");
  CHECK_FAILS(loaded(entry("a", "F8_E4M3", "1", "0,1"), "1"), Unsupported, "'F8_E4M3'");
  CHECK_FAILS(loaded(entry("a", "U8", "1,1,1,1,1,1,1,1,1", "0,1"), "1"), Unsupported, "9 axes");
}

TEST_CASE_METHOD(Folder, "a failed save_safetensors leaves the old file", "[host][safetensors]") {
  const Tensor x = ramp({3}, reference_device());
  write("old");
  CHECK_FAILS(save_safetensors(file, {{"__metadata__", x}}), InvalidArgument, "reserves the name");
  CHECK_FAILS(save_safetensors(file, {{"\xff", x}}), InvalidArgument, "UTF-8");
  CHECK_FAILS(save_safetensors(file, {}, {{"k", "\xff"}}), InvalidArgument, "UTF-8");
  CHECK_FAILS(save_safetensors(file, {{"a", Tensor()}}), InvalidArgument, "tensor 'a'");
  // This one fails only when it is read, after the first has been written.
  const Tensor faulty = take(x, asarray({5}, reference_device()));
  CHECK_FAILS(save_safetensors(file, {{"a", x}, {"b", faulty}}), OutOfRange, "tensor 'b'");
  CHECK(content() == "old");
  CHECK(entries() == 1);
}

std::string mutated(std::string text, Random& random) {
  static const std::vector<std::string> kWords = {"0",
                                                  "1",
                                                  "8",
                                                  "-",
                                                  ",",
                                                  "[",
                                                  "]",
                                                  "{",
                                                  "}",
                                                  "\"",
                                                  ":",
                                                  "\\",
                                                  "null",
                                                  "e9",
                                                  "\0"s,
                                                  "\xff",
                                                  "F64",
                                                  "U8",
                                                  "__metadata__",
                                                  "4294967296",
                                                  "9223372036854775807",
                                                  "18446744073709551615"};
  for (auto left = random.integer(1, 3); left > 0; --left) {
    const std::size_t at = random.index(text.size());
    const std::size_t digit = text.find_first_of("0123456789", at);
    if (random.chance(0.4) && digit != std::string::npos) {
      text[digit] = static_cast<char>('0' + random.index(10));
    } else {
      text.replace(at, random.index(4),
                   random.chance(0.7) ? random.pick(kWords) : text.substr(random.index(text.size()), 40));
    }
  }
  return text;
}

TEST_CASE_METHOD(Folder, "a mutated safetensors file gives an error or tensors that fill it",
                 "[host][safetensors]") {
  const std::string json = R"({"__metadata__":{"k":"v"},)" + entry("a", "F32", "2,3", "0,24") + "," +
                           entry("b", "BOOL", "8", "24,32") + "," + entry("c", "I16", "0,5", "32,32") + "," +
                           entry("d", "F16", "", "32,34") + "}";
  Random random(1);
  int accepted = 0;
  constexpr int kRounds = 5000;
  for (int round = 0; round < kRounds; ++round) {
    const std::string data(random.chance(0.9) ? 34 : random.index(64), '\3');
    const std::string bytes = random.chance(0.9) ? safetensors_file(mutated(json, random), data)
                                                 : mutated(safetensors_file(json, data), random);
    INFO(detail::quote_name(bytes) << " in round " << round);
    fs::remove(file);  // some file systems flush a file that is truncated and rewritten
    write(bytes);
    std::size_t read = 0;
    const std::optional<Error> error = error_of([&] {
      for (const auto& [name, x] : loaded().tensors) read += download(x).values.size() * itemsize(x.dtype());
    });
    if (error) {
      REQUIRE(error->code() != ErrorCode::Internal);
    } else {
      ++accepted;
      REQUIRE(8 + detail::safetensors_json_bytes(bytes.substr(0, 8), bytes.size()) + read == bytes.size());
    }
  }
  CHECK(accepted > kRounds / 100);
  CHECK(accepted < kRounds / 2);
}

}  // namespace
}  // namespace vkfuse::test

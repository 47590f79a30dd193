#include <fstream>

#include "tests/io/chunks.hpp"
#include "tests/io/npy_files.hpp"
#include "tests/support/temporary_folder.hpp"

namespace vkfuse::test {
namespace {

namespace fs = std::filesystem;

/// This process's resident memory now, and its most since the last call.
std::pair<std::uint64_t, std::uint64_t> resident_bytes() {
  std::pair<std::uint64_t, std::uint64_t> kib;
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word;) {
    if (word == "VmRSS:") status >> kib.first;
    if (word == "VmHWM:") status >> kib.second;
  }
  std::ofstream("/proc/self/clear_refs") << "5";
  return {kib.first * kKiB, kib.second * kKiB};
}

TEST_CASE("a host array views its elements, or owns a temporary's", "[host][io]") {
  std::vector<std::int32_t> values = counting(6);
  const HostArray view(values, {3, 2});
  const HostArray rows = HostArray(counting(6), {3, 2}).slice(1, 3);
  values[0] = 9;
  CHECK(ints(view) == values);
  CHECK(view.bytes().data() == std::as_bytes(std::span(values)).data());
  CHECK_THAT(rows.to_tensor(reference_device()), Matches(int32, {2, 2}, {2, 3, 4, 5}));
  CHECK(ints(rows.slice(1, 2)) == std::vector{4, 5});

  std::array<std::byte, 3> bytes{};
  CHECK_FAILS(HostArray(values, {4, 2}), InvalidArgument, "int32[4, 2] does not fit the 24 bytes");
  CHECK_FAILS(HostArray(values, {-3, -2}), InvalidArgument, "negative length");
  CHECK_FAILS(HostArray(counting(0), {1LL << 31, 1LL << 31}), InvalidArgument, "does not fit");
  CHECK_FAILS(view.slice(2, 4), OutOfRange, "[3, 2] has no positions from 2 up to 4");
  CHECK_FAILS(view.to_vector<float>(), InvalidType, "holds int32, not float32");
  CHECK_FAILS(view.copy_to(bytes), InvalidArgument, "takes 24 bytes, not 3");
}

TEST_CASE("a mapped file reads as a loaded one, in any layout and any part", "[host][io]") {
  const std::string descr = GENERATE("|b1", "|u1", "<i2", ">i2", "<u4", ">u4", "<i8", ">i8");
  const bool fortran = GENERATE(false, true);
  CAPTURE(descr, fortran);
  std::string data(37 * 3 * 2 * (descr[2] - '0'), '\0');
  for (std::size_t at = 0; at < data.size(); ++at) data[at] = static_cast<char>(at % 7 == 0 ? 0 : at % 251);
  const TemporaryFolder folder;
  const fs::path file = folder.path() / "x.npy";
  std::ofstream(file) << npy_file(npy_dictionary(descr, "(37, 3, 2)", fortran), data);
  const Device device = reference_device();
  const Tensor whole = load(file, device);
  const HostArray mapped = map_npy(file);
  CHECK_THAT(mapped.slice(2, 30).slice(3, 9).to_tensor(device), Matches(slice(whole, {{5, 11}})));
  CHECK(mapped.slice(37, 37).to_tensor(device).shape() == Shape{0, 3, 2});

  ChunkedRunner runner(unchanged, {Join::Concat}, {.device = device, .chunk_samples = 8});
  runner.append({mapped.slice(0, 19)});
  save(folder.path() / "y.npy", runner.run({mapped.slice(19, 37)})[0]);
  CHECK_THAT(load(folder.path() / "y.npy", device), Matches(whole));
}

TEST_CASE("a file that is cut short is an error, before or after it is mapped", "[host][io]") {
  const TemporaryFolder folder;
  const fs::path file = folder.path() / "x.npy";
  const std::string descr = GENERATE("<i4", ">i4");
  const bool fortran = GENERATE(false, true);
  std::ofstream(file) << npy_file(npy_dictionary(descr, "(8192, 2)", fortran), std::string(65536, '\0'));
  const HostArray mapped = map_npy(file);
  CHECK_FAILS(mapped.bytes(), InvalidArgument, "in a file");
  ChunkedRunner runner(unchanged, {Join::Concat},
                       {.device = reference_device(),
                        .chunk_samples = 1024,
                        .on_progress = [&](const Progress&) { fs::resize_file(file, 100); }});
  CHECK_FAILS(runner.run({mapped}), Io, "x.npy': it was truncated while being read");
  CHECK(runner.partial()[0].shape() == Shape{1024, 2});
  CHECK_FAILS(map_npy(file), Io, "it is truncated");
  CHECK_FAILS(map_npy(folder.path() / "none.npy"), Io, "none.npy': cannot open it");
}

TEST_CASE("a mapped file may have more elements than a tensor", "[host][io]") {
  const TemporaryFolder folder;
  const fs::path file = folder.path() / "sparse.npy";
  const std::int64_t rows = std::int64_t{5} << 30;
  std::ofstream output(file);
  output << npy_file(npy_dictionary("|u1", "(" + std::to_string(rows) + ",)"));
  output.seekp(rows - 2, std::ios::cur) << "\x05\x07" << std::flush;
  CHECK_THAT(map_npy(file).slice(rows - 3, rows).to_tensor(reference_device()),
             Matches(uint8, {3}, {0, 5, 7}));
  CHECK_FAILS(map_npy(file).to_tensor(reference_device()), Unsupported, "too large");
}

TEST_CASE("resident memory does not grow with a mapped file", "[io][chunked]") {
#ifdef __SANITIZE_THREAD__
  SKIP("the sanitizer's shadow of the file's pages stays resident");
#endif
  const TemporaryFolder folder;
  const fs::path file = folder.path() / "sparse.npy";
  std::ofstream(file) << npy_file(npy_dictionary("<i4", "(131072, 256)"));
  fs::resize_file(file, fs::file_size(file) + (128 * kMiB));
  const HostArray mapped = map_npy(file);
  const auto corner = [](const Chunk& chunk) {
    return Tensors{getitem(chunk.inputs[0], {0, 0}) + chunk.samples};
  };
  ChunkedRunner runner(corner, {Join::Sum}, {.budget = 12 * kMiB});
  runner.run({mapped.slice(0, 16384)});  // compiles, and fills the device's pool
  const std::uint64_t before = resident_bytes().first;
  CHECK(runner.run({mapped})[0].to_vector<std::int64_t>()[0] == 131072);
  CHECK(resident_bytes().second < before + (32 * kMiB));
}

}  // namespace
}  // namespace vkfuse::test

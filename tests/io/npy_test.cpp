// Files that NumPy wrote are in tests/fixtures/.

#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <thread>

#include "tests/io/npy_files.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/temporary_folder.hpp"

namespace vkfuse::test {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

struct Folder : TemporaryFolder {
  fs::path file = path() / "x.npy";

  void write(const std::string& content) const { std::ofstream(file, std::ios::binary) << content; }
  [[nodiscard]] std::ptrdiff_t entries() const { return std::distance(fs::directory_iterator(path()), {}); }
  [[nodiscard]] Tensor loaded() const { return load(file, reference_device()); }
};

Tensor small() { return asarray({1, 2, 3}, reference_device()); }
Matches is_small() { return Matches(int32, {3}, {1, 2, 3}); }

TEST_CASE_METHOD(Folder, "save evaluates pending work and views, and load brings them back", "[npy]") {
  const Device device = test_device();
  save(file, matrix_transpose(ramp({2, 3}, device) * 2));
  const Tensor x = load(file, device);
  CHECK(x.device() == device);
  CHECK_THAT(x, Matches(float32, {3, 2}, {0, 6, 2, 8, 4, 10}));
  save(file, full({2, 2}, 7, {.dtype = uint8, .device = device}));
  CHECK_THAT(load(file, device), Matches(uint8, {2, 2}, {7, 7, 7, 7}));
  CHECK(entries() == 1);
}

TEST_CASE_METHOD(Folder, "loading runs no kernel, even in Fortran order", "[npy]") {
  write(npy_file(npy_dictionary(">i2", "(2, 3)", true), "\0\1\0\2\0\3\0\4\0\5\xff\xfe"sv));
  const Device device = test_device();
  device.synchronize();
  const std::uint64_t before = device.stats().kernels;
  const Tensor x = load(file, device);
  device.synchronize();
  CHECK(device.stats().kernels == before);
  CHECK_THAT(x, Matches(int16, {2, 3}, {1, 3, 5, 2, 4, -2}));
}

TEST_CASE_METHOD(Folder, "every bool byte but 0 loads as true", "[host][npy]") {
  write(npy_file(npy_dictionary("|b1", "(4,)"), "\0\1\2\xff"sv));
  CHECK_THAT(astype(loaded(), int32), Matches(int32, {4}, {0, 1, 1, 1}));
}

TEST_CASE_METHOD(Folder, "load names the file and the cause", "[host][npy]") {
  const std::string named = "load: '" + file.string() + "': ";
  CHECK_FAILS(loaded(), Io, named + "cannot open it: No such file");
  CHECK_FAILS(load(path(), reference_device()), Io, "it is a folder");
  save(file, small());
  fs::resize_file(file, fs::file_size(file) - 1);
  CHECK_FAILS(loaded(), Io, named + "it is truncated: int32[3] takes 12 bytes, but 11 follow");
}

TEST_CASE_METHOD(Folder, "what a device cannot hold is refused before it is read", "[host][npy]") {
  const Device device = null_device({.emulate = Emulate::Minimal});
  // The files are sparse, and take no room.
  const auto load_zeros = [&](const std::string& descr, std::uint64_t width, std::uint64_t count) {
    write(npy_file(npy_dictionary(descr, "(" + std::to_string(count) + ",)")));
    fs::resize_file(file, fs::file_size(file) + (width * count));
    return load(file, device);
  };
  CHECK_FAILS(load_zeros("|u1", 1, 1ULL << 38U), Unsupported,
              "x.npy': the shape [274877906944] is too large");
  CHECK_FAILS(load_zeros("<f4", 4, 1ULL << 31U), Unsupported, "x.npy': float32[2147483648] takes 8");
  CHECK_FAILS(load_zeros("<f8", 8, 1), Unsupported, "has no float64");
  CHECK_FAILS(save(file, ones({1 << 16, 1 << 15}, {.device = device})), Unsupported,
              "x.npy': float32[65536,");
  device.synchronize();
  CHECK(device.stats().peak_bytes == 0);
}

TEST_CASE_METHOD(Folder, "a pipe is neither waited for nor replaced", "[host][npy]") {
  REQUIRE(mkfifo(file.c_str(), 0600) == 0);
  CHECK_FAILS(loaded(), Io, "not a regular file");
  CHECK_FAILS(save(file, small()), Io, "not a regular file");
  CHECK(fs::is_fifo(file));
}

TEST_CASE_METHOD(Folder, "a failed save leaves the old file and nothing else", "[host][npy]") {
  const Device device = reference_device();
  save(file, small());
  CHECK_FAILS(save(file, ones({2}, {.dtype = bfloat16, .device = device})), InvalidType,
              "save: '" + file.string() + "': NumPy has no bfloat16");
  CHECK_FAILS(save(file, Tensor()), InvalidArgument, "save: ");
  CHECK_FAILS(save(path() / "absent" / "x.npy", small()), Io, "cannot create a file in its folder: No such");
  CHECK_FAILS(save(path(), small()), Io, "it is a folder");

  // A limit on the size of files stands in for a disk that fills up halfway.
  const Tensor large = ramp({4096}, device);
  rlimit usual{};
  REQUIRE(getrlimit(RLIMIT_FSIZE, &usual) == 0);
  const rlimit tight = {.rlim_cur = 1000, .rlim_max = usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &tight);
  const std::optional<Error> error = error_of([&] { save(file, large); });
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  CHECK_THAT(error ? error->what() : "",
             Catch::Matchers::ContainsSubstring("cannot write it: File too large"));

  if (geteuid() != 0) {
    fs::permissions(file, fs::perms::owner_read);
    CHECK_FAILS(save(file, large), Io, "Permission denied");
  }
  CHECK_THAT(loaded(), is_small());
  CHECK(entries() == 1);
}

TEST_CASE_METHOD(Folder, "save keeps links and permissions, and takes any name", "[host][npy]") {
  const fs::path link = path() / "latest";
  fs::create_symlink("x.npy", link);
  save(link, small() * 2);
  const auto permissions = fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_write;
  fs::permissions(file, permissions);
  save(link, small());
  CHECK(fs::is_symlink(link));
  CHECK(fs::status(file).permissions() == permissions);
  CHECK_THAT(loaded(), is_small());

  fs::create_symlink("loop", path() / "loop");
  CHECK_FAILS(save(path() / "loop", small()), Io, "symbolic links");
  for (const std::string& name : {std::string(255, 'n'), std::string("données 1")}) {
    save(path() / name, small());
    CHECK_THAT(load(path() / name, reference_device()), is_small());
  }
}

TEST_CASE_METHOD(Folder, "a reader sees whole files while two threads save", "[host][npy]") {
  const Device device = reference_device();
  const auto filled = [&](int value) { return full({value * 1000}, value, {.device = device}); };
  save(file, filled(1));
  const auto keep_saving = [&](int value) {
    for (int round = 0; round < 10; ++round) save(file, filled(value));
  };
  {
    const std::jthread first(keep_saving, 2);
    const std::jthread second(keep_saving, 3);
    for (int round = 0; round < 100; ++round) {
      const Tensor x = loaded();
      REQUIRE(all(x == x.size() / 1000).item<bool>());
    }
  }
  CHECK(entries() == 1);
}

}  // namespace
}  // namespace vkfuse::test

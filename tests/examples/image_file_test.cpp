#include <cstdio>  // before jpeglib.h, which uses FILE without including it
// clang-format off
#include <jpeglib.h>
// clang-format on
#include <png.h>

#include <array>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <vector>

#include "examples/grade_photo/image.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/temporary_folder.hpp"

namespace example {
namespace {

namespace fs = std::filesystem;
using Catch::Matchers::ContainsSubstring;
using Pixels = std::vector<std::uint8_t>;
using vkfuse::test::TemporaryFolder;

/// Writes one row of two pixels, with no chunk that says how they are encoded.
void write_raw_png(const fs::path& path, int colour_type, int bits, Pixels row) {
  std::FILE* file = std::fopen(path.c_str(), "wb");
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  png_init_io(png, file);
  png_set_IHDR(png, info, 2, 1, bits, colour_type, PNG_INTERLACE_NONE, 0, 0);
  const std::array<png_color, 2> palette{{{10, 20, 30}, {40, 50, 60}}};
  if (colour_type == PNG_COLOR_TYPE_PALETTE) png_set_PLTE(png, info, palette.data(), 2);
  png_write_info(png, info);
  png_write_row(png, row.data());
  png_write_end(png, info);
  png_destroy_write_struct(&png, &info);
  std::fclose(file);
}

/// Writes a black picture, 32 wide and 16 high, that is white in the 8 x 8 block at its top left.
void write_grey_jpeg(const fs::path& path, std::uint8_t orientation) {
  std::FILE* file = std::fopen(path.c_str(), "wb");
  jpeg_error_mgr errors{};
  jpeg_compress_struct jpeg{.err = jpeg_std_error(&errors)};
  jpeg_create_compress(&jpeg);
  jpeg_stdio_dest(&jpeg, file);
  jpeg.image_width = 32;
  jpeg.image_height = 16;
  jpeg.input_components = 1;
  jpeg.in_color_space = JCS_GRAYSCALE;
  jpeg_set_defaults(&jpeg);
  jpeg_start_compress(&jpeg, TRUE);
  const Pixels exif{'E', 'x', 'i', 'f',  0, 0, 'M', 'M', 0, 42, 0, 0,           0, 8,
                    0,   1,   1,   0x12, 0, 3, 0,   0,   0, 1,  0, orientation, 0, 0};
  jpeg_write_marker(&jpeg, JPEG_APP0 + 1, exif.data(), exif.size());
  for (int y = 0; y < 16; ++y) {
    Pixels pixels(32);
    if (y < 8) std::fill_n(pixels.begin(), 8, 255);
    JSAMPROW row = pixels.data();
    jpeg_write_scanlines(&jpeg, &row, 1);
  }
  jpeg_finish_compress(&jpeg);
  jpeg_destroy_compress(&jpeg);
  std::fclose(file);
}

TEST_CASE("a written PNG reads back the same", "[example][host]") {
  const TemporaryFolder folder;
  const Image image = make_landscape(21, 34);
  write_png(image, folder.path() / "a.png");
  const Image read = read_image(folder.path() / "a.png");
  CHECK(read.height == 21);
  CHECK(read.width == 34);
  CHECK(read.rgb == image.rgb);
}

TEST_CASE("grey, palette, 16-bit and transparent PNGs become RGB", "[example][host]") {
  const TemporaryFolder folder;
  const auto through_file = [&](int colour_type, int bits, const Pixels& row) {
    write_raw_png(folder.path() / "a.png", colour_type, bits, row);
    return read_image(folder.path() / "a.png").rgb;
  };
  CHECK(through_file(PNG_COLOR_TYPE_GRAY, 8, {7, 200}) == Pixels{7, 7, 7, 200, 200, 200});
  CHECK(through_file(PNG_COLOR_TYPE_GRAY, 16, {64, 64, 200, 200}) == Pixels{64, 64, 64, 200, 200, 200});
  CHECK(through_file(PNG_COLOR_TYPE_PALETTE, 8, {1, 0}) == Pixels{40, 50, 60, 10, 20, 30});
  CHECK(through_file(PNG_COLOR_TYPE_RGBA, 8, {1, 2, 3, 255, 4, 5, 6, 0}) == Pixels{1, 2, 3, 255, 255, 255});
}

TEST_CASE("a JPEG is turned upright", "[example][host]") {
  const TemporaryFolder folder;
  // Where the stored top left corner is shown, for orientations 1 to 8 and for one that does not exist.
  const std::array<bool, 9> at_bottom{false, false, true, true, false, false, true, true, false};
  const std::array<bool, 9> at_right{false, true, true, false, false, true, true, false, false};
  const int orientation = GENERATE(range(1, 10));
  CAPTURE(orientation);
  write_grey_jpeg(folder.path() / "a.jpg", orientation);
  const Image image = read_image(folder.path() / "a.jpg");
  REQUIRE(image.width == (orientation >= 5 && orientation <= 8 ? 16 : 32));
  const std::int64_t y = at_bottom[orientation - 1] ? image.height - 1 : 0;
  const std::int64_t x = at_right[orientation - 1] ? image.width - 1 : 0;
  CHECK(image.rgb[(y * image.width + x) * 3] > 250);
}

TEST_CASE("a missing, foreign or truncated picture is refused by name", "[example][host]") {
  const TemporaryFolder folder;
  const fs::path path = folder.path() / "picture";
  CHECK_THROWS_WITH(read_image(path), ContainsSubstring("picture: No such file"));
  CHECK_THROWS_WITH(read_image(folder.path()), ContainsSubstring("it is a folder"));
  std::ofstream(path) << "";
  CHECK_THROWS_WITH(read_image(path), ContainsSubstring("picture: it is neither a PNG nor a JPEG"));
  write_png(make_landscape(21, 34), path);
  fs::resize_file(path, fs::file_size(path) / 2);
  CHECK_THROWS_WITH(read_image(path), ContainsSubstring("picture: the PNG is damaged or cut short"));
  write_grey_jpeg(path, 1);
  fs::resize_file(path, fs::file_size(path) - 8);
  CHECK_THROWS_WITH(read_image(path), ContainsSubstring("picture: the JPEG is damaged or cut short"));
}

TEST_CASE("a failed write leaves nothing behind", "[example][host]") {
  const TemporaryFolder folder;
  const Image image = make_landscape(2, 2);
  CHECK_THROWS_WITH(write_png(image, folder.path() / "no" / "a.png"),
                    ContainsSubstring("a.png: No such file"));
  fs::create_directory(folder.path() / "b.png");
  CHECK_THROWS_WITH(write_png(image, folder.path() / "b.png"), ContainsSubstring("b.png: Is a directory"));
  CHECK(std::distance(fs::directory_iterator(folder.path()), {}) == 1);
}

}  // namespace
}  // namespace example

// PNG and JPEG files, through libpng and libjpeg.

#include <cstdio>  // before jpeglib.h, which uses FILE without including it
// clang-format off
#include <jpeglib.h>
#include <jerror.h>
// clang-format on
#include <png.h>

#include <algorithm>
#include <cerrno>
#include <csetjmp>
#include <cstring>
#include <fstream>
#include <iterator>
#include <memory>
#include <random>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include "image.hpp"

namespace example {
namespace {

using Bytes = std::span<const std::uint8_t>;

bool starts_with(Bytes bytes, std::string_view magic) {
  return bytes.size() >= magic.size() && std::memcmp(bytes.data(), magic.data(), magic.size()) == 0;
}

/// A damaged header can claim billions of pixels, so look before allocating.
void allocate(Image& image, std::int64_t height, std::int64_t width) {
  constexpr std::int64_t kMaxMegapixels = 500;
  if (height * width > kMaxMegapixels * 1'000'000) {
    throw std::runtime_error(std::to_string(width) + " x " + std::to_string(height) +
                             " is over the limit of " + std::to_string(kMaxMegapixels) + " megapixels");
  }
  image = {height, width, std::vector<std::uint8_t>(height * width * 3)};
}

Image decode_png(Bytes bytes) {
  png_image png{.version = PNG_IMAGE_VERSION};
  const std::unique_ptr<png_image, decltype(&png_image_free)> cleanup(&png, png_image_free);
  const auto check = [&](int succeeded) {
    if (succeeded == 0)
      throw std::runtime_error(std::string("the PNG is damaged or cut short: ") + png.message);
  };
  check(png_image_begin_read_from_memory(&png, bytes.data(), bytes.size()));
  png.format = PNG_FORMAT_RGB;
  png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;  // or 16-bit files would be taken for linear light
  Image image;
  allocate(image, png.height, png.width);
  const png_color white{255, 255, 255};
  check(png_image_finish_read(&png, &white, image.rgb.data(), 0, nullptr));
  return image;
}

/// The orientation, from 1 to 8, in a JPEG's APP1 segment; 1, upright, if it gives none.
int exif_orientation(Bytes segment) {
  constexpr std::string_view kMagic("Exif\0\0", 6);
  constexpr std::size_t kOrientationTag = 0x112;
  constexpr std::size_t kEntryBytes = 12;
  if (!starts_with(segment, kMagic)) return 1;
  const Bytes tiff = segment.subspan(kMagic.size());
  const bool big_endian = starts_with(tiff, "MM");
  const auto number = [&](std::size_t at, std::size_t size) {
    std::size_t value = 0;
    if (at + size > tiff.size()) return value;
    for (std::size_t i = 0; i < size; ++i) value = value << 8U | tiff[at + (big_endian ? i : size - 1 - i)];
    return value;
  };
  const std::size_t directory = number(4, 4);
  for (std::size_t index = 0; index < number(directory, 2); ++index) {
    const std::size_t entry = directory + 2 + index * kEntryBytes;
    const std::size_t value = number(entry + 8, 2);
    if (number(entry, 2) == kOrientationTag && value >= 1 && value <= 8) return static_cast<int>(value);
  }
  return 1;
}

Image turn_upright(Image stored, int orientation) {
  if (orientation == 1) return stored;
  const bool transposed = orientation >= 5;
  const bool rows_reversed = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
  const bool columns_reversed = orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8;
  Image image;
  allocate(image, transposed ? stored.width : stored.height, transposed ? stored.height : stored.width);
  for (std::int64_t row = 0; row < stored.height; ++row) {
    for (std::int64_t column = 0; column < stored.width; ++column) {
      std::int64_t y = rows_reversed ? stored.height - 1 - row : row;
      std::int64_t x = columns_reversed ? stored.width - 1 - column : column;
      if (transposed) std::swap(x, y);
      std::copy_n(&stored.rgb[(row * stored.width + column) * 3], 3, &image.rgb[(y * image.width + x) * 3]);
    }
  }
  return image;
}

// NOLINTBEGIN(modernize-avoid-setjmp-longjmp): an exception must not pass through a C library.
struct JpegReader {
  jpeg_decompress_struct jpeg{};
  jpeg_error_mgr errors{};
  std::jmp_buf failed{};
  Image image;
  int orientation = 1;
};

void on_jpeg_error(j_common_ptr jpeg) {
  std::longjmp(static_cast<JpegReader*>(jpeg->client_data)->failed, 1);
}

/// libjpeg only warns of lost pixels, and fills them with grey. Its other warnings are harmless.
void on_jpeg_message(j_common_ptr jpeg, int /*level*/) {
  for (const int code : {JWRN_JPEG_EOF, JWRN_HIT_MARKER, JWRN_HUFF_BAD_CODE, JWRN_MUST_RESYNC}) {
    if (jpeg->err->msg_code == code) on_jpeg_error(jpeg);
  }
}

/// Everything with a destructor lives in `reader`, where the jump cannot skip it.
bool run_jpeg_reader(JpegReader& reader, Bytes bytes) {
  jpeg_decompress_struct& jpeg = reader.jpeg;
  jpeg.client_data = &reader;
  jpeg.err = jpeg_std_error(&reader.errors);
  reader.errors.error_exit = on_jpeg_error;
  reader.errors.emit_message = on_jpeg_message;
  if (setjmp(reader.failed) != 0) return false;
  jpeg_create_decompress(&jpeg);
  jpeg_mem_src(&jpeg, bytes.data(), bytes.size());
  jpeg_save_markers(&jpeg, JPEG_APP0 + 1, 0xffff);
  jpeg_read_header(&jpeg, TRUE);
  if (jpeg.num_components == 4) throw std::runtime_error("it is a CMYK JPEG; convert it to RGB");
  for (const auto* marker = jpeg.marker_list; marker != nullptr && reader.orientation == 1;
       marker = marker->next) {
    reader.orientation = exif_orientation({marker->data, marker->data_length});
  }
  allocate(reader.image, jpeg.image_height, jpeg.image_width);
  jpeg.out_color_space = JCS_RGB;
  jpeg_start_decompress(&jpeg);
  while (jpeg.output_scanline < jpeg.output_height) {
    JSAMPROW row = &reader.image.rgb[jpeg.output_scanline * reader.image.width * 3];
    jpeg_read_scanlines(&jpeg, &row, 1);
  }
  return true;
}
// NOLINTEND(modernize-avoid-setjmp-longjmp)

Image decode_jpeg(Bytes bytes) {
  JpegReader reader;
  const std::unique_ptr<jpeg_decompress_struct, decltype(&jpeg_destroy_decompress)> cleanup(
      &reader.jpeg, jpeg_destroy_decompress);
  if (run_jpeg_reader(reader, bytes)) return turn_upright(std::move(reader.image), reader.orientation);
  char message[JMSG_LENGTH_MAX];
  reader.errors.format_message(reinterpret_cast<j_common_ptr>(&reader.jpeg), message);
  throw std::runtime_error(std::string("the JPEG is damaged or cut short: ") + message);
}

}  // namespace

Image read_image(const std::filesystem::path& path) try {
  if (std::filesystem::is_directory(path)) throw std::runtime_error("it is a folder");
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error(std::strerror(errno));
  // Look at the first bytes alone, in case this is a film.
  std::vector<std::uint8_t> bytes(4);
  file.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes));
  const bool is_png = starts_with(bytes, "\x89PNG");
  if (!is_png && !starts_with(bytes, "\xff\xd8\xff"))
    throw std::runtime_error("it is neither a PNG nor a JPEG");
  bytes.insert(bytes.end(), std::istreambuf_iterator<char>(file), {});
  return is_png ? decode_png(bytes) : decode_jpeg(bytes);
} catch (const std::runtime_error& error) {
  throw std::runtime_error("cannot read " + path.string() + ": " + error.what());
}

void write_png(const Image& image, const std::filesystem::path& path) {
  png_image png{.version = PNG_IMAGE_VERSION,
                .width = static_cast<png_uint_32>(image.width),
                .height = static_cast<png_uint_32>(image.height),
                .format = PNG_FORMAT_RGB,
                .flags = PNG_IMAGE_FLAG_FAST};
  // The file gets its name only once it is whole. libpng removes one that it could not finish.
  const std::string partial = path.string() + "." + std::to_string(std::random_device()()) + ".part";
  if (png_image_write_to_file(&png, partial.c_str(), 0, image.rgb.data(), 0, nullptr) == 0) {
    throw std::runtime_error("cannot write " + path.string() + ": " + png.message);
  }
  std::error_code error;
  std::filesystem::rename(partial, path, error);
  if (error) {
    std::remove(partial.c_str());
    throw std::runtime_error("cannot write " + path.string() + ": " + error.message());
  }
}

}  // namespace example

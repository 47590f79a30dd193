#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

namespace example {

/// Rows from the top, each pixel as 8-bit red, green and blue.
struct Image {
  std::int64_t height = 0;
  std::int64_t width = 0;
  std::vector<std::uint8_t> rgb;
};

/// Reads a PNG, laid on white where it is transparent, or a JPEG, turned upright as its EXIF data says.
/// Throws `std::runtime_error`, naming the file, if it is missing, damaged or something else.
Image read_image(const std::filesystem::path& path);

/// Writes a PNG, or throws and leaves whatever was at `path` as it was.
void write_png(const Image& image, const std::filesystem::path& path);

/// A dim evening landscape, for when there is no photograph at hand.
Image make_landscape(std::int64_t height, std::int64_t width);

}  // namespace example

#include <algorithm>
#include <array>
#include <cmath>

#include "image.hpp"

namespace example {
namespace {

using Colour = std::array<float, 3>;

constexpr int kRidges = 5;

Colour mix(Colour from, const Colour& to, float amount) {
  for (int c = 0; c < 3; ++c) from[c] = std::lerp(from[c], to[c], std::clamp(amount, 0.0f, 1.0f));
  return from;
}

/// How far down the picture a ridge's crest lies: a sum of ever finer and fainter waves.
float crest(int ridge, float x) {
  const auto nearness = static_cast<float>(ridge);
  float y = 0.5f + 0.09f * nearness;
  float frequency = 3.0f + 0.4f * nearness;
  for (int octave = 0; octave < 7; ++octave, frequency *= 2.13f) {
    y += 0.13f / frequency * std::sin(frequency * x + 2.4f * nearness + static_cast<float>(octave * octave));
  }
  return y;
}

}  // namespace

Image make_landscape(std::int64_t height, std::int64_t width) {
  Image image{height, width, std::vector<std::uint8_t>(height * width * 3)};
  const auto scale = static_cast<float>(height);
  for (std::int64_t column = 0; column < width; ++column) {
    const float x = static_cast<float>(column) / scale;
    std::array<float, kRidges> crests{};
    for (int ridge = 0; ridge < kRidges; ++ridge) crests[ridge] = crest(ridge, x);
    for (std::int64_t row = 0; row < height; ++row) {
      const float y = static_cast<float>(row) / scale;
      const float to_sun = std::hypot(x - 1.0f, y - 0.36f);
      Colour colour = mix({45, 65, 105}, {160, 110, 85}, 2.0f * y);
      colour = mix(colour, {215, 170, 115}, std::exp(-6.0f * to_sun));
      colour = mix(colour, {245, 230, 195}, (0.04f - to_sun) * scale);
      for (int ridge = 0; ridge < kRidges; ++ridge) {
        const float depth = y - crests[ridge];
        const Colour rock = mix({95, 75, 90}, {18, 28, 38}, static_cast<float>(ridge) / (kRidges - 1));
        if (depth > 0) colour = mix(colour, mix(rock, {125, 100, 100}, 1.5f * depth), depth * scale);
      }
      for (int c = 0; c < 3; ++c)
        image.rgb[(row * width + column) * 3 + c] = static_cast<std::uint8_t>(colour[c]);
    }
  }
  return image;
}

}  // namespace example

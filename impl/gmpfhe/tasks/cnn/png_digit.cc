#include "gmpfhe/tasks/cnn/png_digit.h"

#include <png.h>

#include <algorithm>
#include <memory>

#include "core/error.h"

namespace reprise::gmpfhe::cnn {
namespace {

// Ten times what 28 x 28 pixels take uncompressed. libpng would inflate any surplus too.
constexpr size_t kMostPixelBytes = 64 * kKiB;
constexpr int kLeastContrast = 32;

// Leaves out text, profiles and whatever else libpng would decompress for nothing. What is cut
// short stays, for libpng to name.
std::string needed_chunks(Bytes content) {
  constexpr size_t kSignature = 8;
  constexpr size_t kFraming = 12;  // a chunk's length, type and checksum
  std::string kept(text_of(content).substr(0, kSignature));
  Bytes rest = content.subspan(kept.size());
  while (rest.size() >= kFraming) {
    const size_t size = std::min<size_t>(kFraming + png_get_uint_32(rest.data()), rest.size());
    const std::string_view type = text_of(rest).substr(4, 4);
    const bool is_critical = (type[0] & 0x20) == 0;
    if (is_critical || type == "tRNS" || type == "gAMA" || type == "sRGB" || type == "cHRM") {
      kept += text_of(rest.first(size));
    }
    rest = rest.subspan(size);
  }
  return kept.append(text_of(rest));
}

// Into `pixels`, whose contents show through whatever `format` has no alpha for.
void decode(const std::string& file, const std::string& name, uint32_t format, uint8_t* pixels) {
  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  const std::unique_ptr<png_image, void (*)(png_imagep)> owner(&png, png_image_free);
  const auto expect = [&](int success) {
    if (success != 0) return;
    fail(Fault::kUsage, "{} is a truncated or damaged PNG: {}", name, png.message);
  };
  expect(png_image_begin_read_from_memory(&png, file.data(), file.size()));
  expect_image_size(name, png.width, png.height);
  if (file.size() > kMostPixelBytes) {
    fail(Fault::kUsage, "{} is oversized: its pixels take over {} KiB", name,
         kMostPixelBytes / kKiB);
  }
  png.format = format;
  png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;  // so that 16 bits are only cut to 8
  expect(png_image_finish_read(&png, nullptr, pixels, 0, nullptr));
}

// How far the ink's shade is from the paper's: negative if it is darker.
int contrast_of(const Image& image) {
  const int paper = background_of(image);
  const auto [darkest, lightest] = std::ranges::minmax(image);
  return lightest - paper >= paper - darkest ? lightest - paper : darkest - paper;
}

}  // namespace

void expect_image_size(const std::string& name, size_t width, size_t height) {
  if (width == kSide && height == kSide) return;
  fail(Fault::kUsage, "{} has an image of {}x{} pixels, and the network takes {}x{}", name, width,
       height, kSide, kSide);
}

uint8_t background_of(Image image) {
  auto* const median = image.begin() + image.size() / 2;
  std::ranges::nth_element(image, median);
  return *median;
}

Image read_png_digit(Bytes content, const std::string& name) {
  const std::string file = needed_chunks(content);
  Image image{};  // black behind whatever is transparent
  decode(file, name, PNG_FORMAT_GRAY, image.data());
  if (background_of(image) < kLeastContrast / 2 && contrast_of(image) >= 128) return image;

  // Dark ink on nothing shows only in its opacity.
  std::array<uint8_t, 2 * sizeof(Image)> with_alpha{};
  decode(file, name, PNG_FORMAT_GA, with_alpha.data());
  Image opacity;
  for (size_t i = 0; i < opacity.size(); ++i) opacity[i] = with_alpha[2 * i + 1];
  if (std::abs(contrast_of(opacity)) > std::abs(contrast_of(image))) image = opacity;

  const int paper = background_of(image);
  const int contrast = contrast_of(image);
  if (std::abs(contrast) < kLeastContrast) {
    fail(Fault::kUsage, "{} is blank: nothing stands out from its background", name);
  }
  for (uint8_t& pixel : image) pixel = std::max(0, 255 * (pixel - paper) / contrast);
  return image;
}

}  // namespace reprise::gmpfhe::cnn

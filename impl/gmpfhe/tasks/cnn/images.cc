#include "gmpfhe/tasks/cnn/images.h"

#include <algorithm>

#include "core/binary.h"
#include "core/files/input_file.h"
#include "core/warning.h"
#include "gmpfhe/tasks/ckks/decompress.h"
#include "gmpfhe/tasks/cnn/png_digit.h"

extern "C" const uint8_t reprise_mnist_images_begin[], reprise_mnist_images_end[];
extern "C" const uint8_t reprise_mnist_labels_begin[], reprise_mnist_labels_end[];

namespace reprise::gmpfhe::cnn {
namespace {

namespace fs = std::filesystem;

constexpr size_t kLargestFile = 16 + kMostImages * sizeof(Image);
constexpr uint8_t kUnsignedBytes = 8;

// Calls parse(dimensions, reader), with the reader at the first value.
template <class Parse>
void parse_idx(Bytes content, const std::string& name, Parse parse) {
  std::vector<uint8_t> expanded;
  if (text_of(content).starts_with("\x1f\x8b")) {
    expanded = ckks::decompress_zlib(content, kLargestFile, name);
    content = expanded;
  }
  BinaryReader reader(content, name);
  if (reader.take<uint16_t>() != 0)
    fail(Fault::kUsage, "{} is neither an idx file nor a PNG", name);
  if (reader.take<uint8_t>() != kUnsignedBytes) {
    fail(Fault::kUsage, "{} does not hold unsigned bytes", name);
  }
  std::vector<size_t> dimensions(reader.take<uint8_t>());
  for (size_t& size : dimensions) size = __builtin_bswap32(reader.take<uint32_t>());
  parse(dimensions, reader);
  if (reader.left() > 0) {
    fail(Fault::kUsage, "{} is oversized: {} bytes follow its end", name, reader.left());
  }
}

Images idx_images(Bytes content, const std::string& name) {
  Images images;
  parse_idx(content, name, [&](std::vector<size_t> dimensions, BinaryReader& reader) {
    if (dimensions.size() == 2) dimensions.insert(dimensions.begin(), 1);
    if (dimensions.size() != 3) {
      fail(Fault::kUsage, "{} holds {}, not images", name,
           dimensions.size() == 1 ? "labels" : "an array of another shape");
    }
    expect_image_size(name, dimensions[2], dimensions[1]);
    if (dimensions[0] == 0) fail(Fault::kUsage, "{} has no images", name);
    const Bytes values = reader.take_bytes(dimensions[0] * sizeof(Image));
    images.pixels.resize(dimensions[0]);
    std::copy(values.begin(), values.end(), mutable_bytes_of(images.pixels).begin());
    images.memory_bytes = content.size() + 3 * values.size();
  });
  return images;
}

// An idx file is the network's own input, so it is taken as it is.
void warn_of_odd_images(const Images& images, const std::string& name) {
  const auto odd = std::ranges::find_if(images.pixels, [](const Image& image) {
    return background_of(image) >= 128 || std::ranges::max(image) < 2;
  });
  if (odd == images.pixels.end()) return;
  warn(
      "image {} of {} is blank, or has the wrong polarity: the network needs digits that are "
      "light on dark, from 0 to 255, and may give a wrong class",
      odd - images.pixels.begin() + 1, name);
}

Images labelled(Images images, Bytes content, const std::string& name) {
  parse_idx(content, name, [&](const std::vector<size_t>& dimensions, BinaryReader& reader) {
    if (dimensions != std::vector{images.pixels.size()}) {
      fail(Fault::kUsage, "{} does not have one label for each of {} images", name,
           images.pixels.size());
    }
    const Bytes labels = reader.take_bytes(dimensions[0]);
    images.labels.assign(labels.begin(), labels.end());
  });
  if (*std::max_element(images.labels.begin(), images.labels.end()) >= kClasses) {
    fail(Fault::kUsage, "{} has a label that is not a digit", name);
  }
  return images;
}

// Some unpackers turn the second hyphen into a point.
fs::path find_in(const fs::path& folder, const char* stem, const char* format) {
  for (const char* separator : {"-", "."}) {
    for (const char* ending : {"", ".gz"}) {
      fs::path path = folder / fmt::format("{}{}{}{}", stem, separator, format, ending);
      std::error_code missing;
      if (fs::is_regular_file(path, missing)) return path;
    }
  }
  fail(Fault::kUsage, "{} has no {}-{}, gzipped or not", folder.string(), stem, format);
}

}  // namespace

void Images::keep_first(size_t count) {
  pixels.resize(std::min(count, pixels.size()));
  labels.resize(std::min(count, labels.size()));
}

Images read_images(const fs::path& path) {
  const Buffer<uint8_t> content = read_whole_file(path, kLargestFile);
  if (text_of(content).starts_with("\x89PNG")) {
    return {{read_png_digit(content, path.string())}, {}, 2 * content.size()};
  }
  Images images = idx_images(content, path.string());
  warn_of_odd_images(images, path.string());
  return images;
}

Images read_mnist(const std::optional<fs::path>& folder) {
  if (!folder) {
    const std::string name = "this program's copy of MNIST";
    return labelled(idx_images({reprise_mnist_images_begin, reprise_mnist_images_end}, name),
                    {reprise_mnist_labels_begin, reprise_mnist_labels_end}, name);
  }
  Images images = read_images(find_in(*folder, "t10k-images", "idx3-ubyte"));
  const fs::path labels = find_in(*folder, "t10k-labels", "idx1-ubyte");
  return labelled(std::move(images), read_whole_file(labels, kLargestFile), labels.string());
}

FileOption mnist_option(const Options& options) {
  return options.input_file("mnist", "public",
                            "A folder with MNIST's standard test files. Default: a built-in copy");
}

}  // namespace reprise::gmpfhe::cnn

// Images from idx files, PNG files and MNIST's test set (LeCun and Cortes, CC BY-SA 3.0).
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "gmpfhe/cnn/network.h"
#include "task/options.h"

namespace reprise::gmpfhe::cnn {

constexpr size_t kMostImages = 100'000;

struct Images {
  std::vector<Image> pixels;
  std::vector<uint8_t> labels;  // of a test set
  size_t memory_bytes = 0;      // a bound on what reading them took

  void keep_first(size_t count);
};

// An idx file, gzipped or not, or a PNG; told apart by content.
Images read_images(const std::filesystem::path& path);

// From the standard files in `folder`, or else the copy in this program.
Images read_mnist(const std::optional<std::filesystem::path>& folder);

FileOption mnist_option(const Options& options);

}  // namespace reprise::gmpfhe::cnn

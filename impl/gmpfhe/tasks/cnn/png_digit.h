// A digit from a PNG file, made light on dark as the network was trained.
#pragma once

#include <string>

#include "core/bytes.h"
#include "gmpfhe/cnn/network.h"

namespace reprise::gmpfhe::cnn {

// Refuses, under `name`, a file that is damaged, of another size, or blank.
Image read_png_digit(Bytes content, const std::string& name);

void expect_image_size(const std::string& name, size_t width, size_t height);

// The shade of the paper: that of the median pixel, since a digit covers less than half.
uint8_t background_of(Image image);

}  // namespace reprise::gmpfhe::cnn

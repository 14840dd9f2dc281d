// Files of a circuit's inputs and outputs: one instance per line, one hexadecimal number per value.
#pragma once

#include <span>
#include <vector>

#include "circuit/slice.h"
#include "core/files/output_file.h"
#include "core/files/text_input.h"

namespace reprise::circuit {

// Which end of a number goes on the value's first wire.
enum class BitOrder { kLeastSignificantFirst, kMostSignificantFirst };

struct ValueLayout {
  std::vector<size_t> widths;
  BitOrder order;
};

// Reads the current line into bit `instance` of zeroed slices, one for each wire. A number may be
// shorter than its value, but not larger.
void read_values(const TextInput& input, const ValueLayout& layout, size_t instance,
                 std::span<Slice> wires);

// Writes one line, each number padded to its value's width.
void write_values(OutputFile& output, const ValueLayout& layout, size_t instance,
                  std::span<const Slice> wires);

}  // namespace reprise::circuit

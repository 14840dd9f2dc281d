// The input of the AES tasks: lines of KEY BLOCK, in hex.
#pragma once

#include "core/aes.h"
#include "core/files/text_input.h"

namespace reprise {

inline TextFormat aes_lines() { return TextFormat::table({"key", "block"}); }

void read_aes_line(const TextInput& line, Block& key, Block& block);

}  // namespace reprise

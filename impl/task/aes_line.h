// The input of the AES tasks: lines of KEY BLOCK, in hex.
#pragma once

#include "core/aes.h"
#include "task/line_files.h"

namespace reprise {

std::unique_ptr<LineFiles> open_aes_lines(const FileOption& input, const FileOption& output);

void read_aes_line(const TextInput& line, Block& key, Block& block);

}  // namespace reprise

#include "task/aes_line.h"

#include "core/hex.h"

namespace reprise {
namespace {

void read_block(const TextInput& line, size_t field, std::string_view what, Block& block) {
  const std::optional<std::string_view> digits = hex_digits(line.fields()[field]);
  if (!digits) line.refuse("the {} is not hexadecimal", what);
  if (digits->size() != 2 * block.size()) {
    line.refuse("the {} has {} hex digits; AES-128 needs 32", what, digits->size());
  }
  decode_hex(*digits, block);
}

}  // namespace

std::unique_ptr<LineFiles> open_aes_lines(const FileOption& input, const FileOption& output) {
  return LineFiles::open(input, output, TextFormat::table({"key", "block"}),
                         [](const TextInput& line) {
                           Block key;
                           Block block;
                           read_aes_line(line, key, block);
                         });
}

void read_aes_line(const TextInput& line, Block& key, Block& block) {
  if (line.fields().size() != 2) {
    line.refuse("expected the two fields KEY BLOCK, but found {}", line.fields().size());
  }
  read_block(line, 0, "key", key);
  read_block(line, 1, "block", block);
}

}  // namespace reprise

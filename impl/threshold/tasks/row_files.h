// The files of the tasks that take ciphertexts.
#pragma once

#include "task/line_files.h"
#include "threshold/tasks/public_files.h"

namespace reprise::threshold {

// Refuses a sum of more ciphertexts than their noise allows.
template <class Public>
void check_addends(size_t addends, size_t bits) {
  if (addends <= Public::most_addends(bits)) return;
  fail(Fault::kUsage,
       "a sum of {} ciphertexts has too much noise to decrypt; a key of --bits {} allows {}",
       addends, bits, Public::most_addends(bits));
}

// A file of ciphertexts, checked whole, and the file of the results.
template <class Public>
class RowFiles {
 public:
  using Row = typename Public::Row;

  // Rows that will be summed must be equally wide.
  RowFiles(const FileOption& input, const FileOption& output, bool to_be_summed) {
    // Ring-LWE's are JSON, whose commas and quotes are not a table's.
    const TextFormat format{std::is_same_v<Public, Lwe> ? TextFormat::Kind::kWords
                                                        : TextFormat::Kind::kOpenTable};
    files_ = LineFiles::open(input, output, format, [&](const TextInput& line) {
      Row row;
      parse_row(line, row);
      if (to_be_summed && plaintexts_ != 0 && row.size() != width_) {
        line.refuse("the lines before this one have {} ciphertexts each, and it has {}", width_,
                    row.size());
      }
      width_ = row.size();
      plaintexts_ += width_;
      digest_ = sha256(bytes_of(std::string(digest_.begin(), digest_.end()) + text_of(row)));
    });
  }

  size_t lines() const { return files_->lines(); }
  size_t width() const { return width_; }
  size_t plaintexts() const { return plaintexts_; }
  // Of the ciphertexts, however they were spelled.
  const Digest& digest() const { return digest_; }

  Row next() {
    const TextInput& line = files_->next_line();
    line_number_ = line.line_number();
    Row row;
    parse_row(line, row);
    return row;
  }
  size_t line_number() const { return line_number_; }
  OutputFile& output() { return files_->output(); }

 private:
  std::unique_ptr<LineFiles> files_;
  size_t width_ = 0;
  size_t plaintexts_ = 0;
  size_t line_number_ = 0;
  Digest digest_{};
};

}  // namespace reprise::threshold

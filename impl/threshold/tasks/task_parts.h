// What several of the tasks have in common.
#pragma once

#include "task/line_files.h"
#include "task/task.h"
#include "threshold/tasks/public_files.h"

namespace reprise::threshold {

// Adds --parties and the security model.
Task with_committee(Task task);

Option variant_option();
Option bits_option(int64_t fallback, std::string help);
Metric ciphertext_bytes_metric();

// Ring-LWE's tasks have only the paper's.
std::string variant_of(const Options& options);

// For a task that has all three: true with --keys, --input and --output, false with none.
bool runs_on_files(const Options& options);
// Refuses an --output that is a file of a key set.
void protect_key_files(const Options& options);

// ElGamal's variants differ in their field.
template <template <class> class ConcreteJob>
std::unique_ptr<Job> elgamal_job(const Options& options) {
  if (variant_of(options) == "best") {
    return job_of<ConcreteJob<ThresholdElGamal<ScalarField>>>(options);
  }
  return job_of<ConcreteJob<ThresholdElGamal<BaseField>>>(options);
}

std::vector<uint64_t> random_plaintexts(Prg& prg, size_t count, size_t bits);

// Refuses a sum of more ciphertexts than `most`, which their noise allows.
void check_addends(size_t addends, size_t most, size_t bits);

// A file of ciphertexts, checked whole, and the file of the results.
template <class Public>
class RowFiles {
 public:
  using Row = typename Public::Row;

  // Rows that will be summed must be equally wide.
  RowFiles(const Options& options, bool to_be_summed) {
    // Ring-LWE's are JSON, whose commas and quotes are not a table's.
    const TextFormat format{std::is_same_v<Public, Lwe> ? TextFormat::Kind::kWords
                                                        : TextFormat::Kind::kOpenTable};
    files_ = LineFiles::open(options, format, [&](const TextInput& line) {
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

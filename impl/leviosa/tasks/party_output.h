// --output DIR, which gets party-I.txt: lines of decimal numbers, for that party's eyes only.
#pragma once

#include "leviosa/algebra/field.h"
#include "task/key_set.h"
#include "task/session.h"

namespace reprise::leviosa {

struct OutputOptions {
  OutputOptions(const Options& options, const std::string& content)
      : folder(
            options.output_file("output", "party", "A folder, which gets party-I.txt: " + content)),
        force(options.flag("force", "Replace output files that exist")) {}

  FileOption folder;
  bool force;
};

class PartyOutput {
 public:
  // For Job::load. Without lines to write, a party makes no file.
  PartyOutput(const OutputOptions& options, size_t id, bool has_lines);

  void write_line(ConstVector numbers);
  void write_lines(ConstVector numbers, size_t per_line);
  // Until both parties are here, neither has a file.
  void commit(Session& session);

 private:
  std::string name_;
  std::optional<KeySetWriter> writer_;
  OutputFile* draft_ = nullptr;
};

}  // namespace reprise::leviosa

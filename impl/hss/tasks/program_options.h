// The options that name the program.
#pragma once

#include "core/hash.h"
#include "hss/rms/formula.h"
#include "hss/rms/program_text.h"
#include "task/options.h"

namespace reprise::hss {

inline Program example_program() { return Formula("(a & b) | !c", "the example").compile(); }

struct ProgramOptions : Options {
  std::string formula = text("formula", "", "A Boolean formula, such as '(a & b) | !c'");
  FileOption file = input_file("program", "public", "Or an RMS or branching program");

  // A benchmark needs neither, and then runs the example.
  Program read(bool on_files) const {
    if (file && !formula.empty()) fail(Fault::kUsage, "give --formula or --program, not both");
    if (!file && formula.empty()) {
      if (on_files) fail(Fault::kUsage, "give --formula or --program");
      return example_program();
    }
    Program program = file ? read_program(*file) : Formula(formula, "--formula").compile();
    if (program.inputs.empty()) fail(Fault::kUsage, "{} has no inputs", program.source);
    return program;
  }
};

inline Digest digest_of(const Program& program) { return sha256(bytes_of(to_text(program))); }

}  // namespace reprise::hss

// --input-0 or --input-1: a party's private values in decimal, an instance per line.
#pragma once

#include <array>

#include "core/files/text_input.h"
#include "leviosa/algebra/field.h"
#include "task/options.h"

namespace reprise::leviosa {

using InputOptions = std::array<FileOption, 2>;

class PartyInput {
 public:
  static constexpr size_t kMostInstances = 1'000'000'000;

  // For Job::load. It reads the whole file once, so that a bad line is refused before anyone
  // connects.
  PartyInput(const InputOptions& inputs, size_t id, const Field& field, size_t values_per_line);

  size_t instances() const { return instances_; }
  // The next lines, end to end.
  void read(Vector values);

 private:
  void parse(const TextInput& line, Vector values) const;

  Field field_;
  size_t values_per_line_;
  TextInput text_;
  size_t instances_ = 0;
};

}  // namespace reprise::leviosa

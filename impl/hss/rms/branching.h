// Branching programs, and their compilation to RMS with one product a node (Section 4.5.2).
//
// They are public. Call branch() from the last node to the first, and then compile().
#pragma once

#include "hss/rms/program.h"

namespace reprise::hss {

class BranchingProgram {
 public:
  using Node = size_t;
  static constexpr Node kReject = 0;
  static constexpr Node kAccept = 1;

  // `source` names it in messages.
  explicit BranchingProgram(std::string source) : source_(std::move(source)) {}

  // It is built from the end, so a node's successors already exist.
  Node branch(size_t variable, Node if_one, Node if_zero);

  // Over one input bit for each name. Its output is 1 if the path from `start` accepts.
  Program compile(Node start, const std::vector<std::string>& names) const;

 private:
  struct Test {
    size_t variable;
    Node if_one;
    Node if_zero;
  };

  std::string source_;
  std::vector<Test> nodes_{2};
  size_t branches_asked_ = 0;
};

}  // namespace reprise::hss

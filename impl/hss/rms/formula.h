// Boolean formulas with threshold gates, compiled through branching programs (Sections 4.5.2 and
// 4.5.3). From the tightest: ! & ^ |. A threshold is atleast(K, F, ...) or majority(F, ...).
//
// A formula is public.
//
//   const Program program = Formula("(a & b) | !c", "my formula").compile();
#pragma once

#include <map>
#include <string_view>

#include "hss/rms/branching.h"

namespace reprise::hss {

class Formula {
 public:
  using Assignment = std::map<std::string, bool>;

  // Refuses what does not parse, with `source` and the column.
  Formula(std::string_view text, std::string source);

  // In alphabetical order.
  const std::vector<std::string>& variables() const { return variables_; }

  bool holds_for(const Assignment& values) const { return holds(root_, values); }

  // Over the variables that are not `known`, in their order.
  Program compile(const Assignment& known = {}) const;

 private:
  struct Gate {
    enum class Kind { kVariable, kParity, kThreshold };

    Kind kind;
    bool negated = false;
    std::string name{};
    size_t needed = 0;  // an AND needs all its operands, an OR one, and the constant 1 none
    std::vector<Gate> operands{};
  };
  class Parser;
  class Compiler;

  static bool holds(const Gate& gate, const Assignment& values);

  std::string source_;
  std::vector<std::string> variables_;
  Gate root_;
};

}  // namespace reprise::hss

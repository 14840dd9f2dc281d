#include "hss/rms/program_text.h"

#include <map>
#include <set>

#include "core/files/text_input.h"
#include "hss/rms/branching.h"
#include "hss/rms/tokens.h"

namespace reprise::hss {
namespace {

using Op = Instruction::Op;

constexpr int64_t kVersion = 1;

Tokens tokens_of(const TextInput& text, const std::string& source) {
  const std::string_view line = text.whole_line();
  return {line.substr(0, line.find('#')), fmt::format("{}, line {}", source, text.line_number())};
}

class RmsReader {
 public:
  explicit RmsReader(const std::string& source) { program_.source = source; }

  Program read(TextInput& text) {
    while (text.next()) {
      Tokens tokens = tokens_of(text, program_.source);
      const size_t instructions = program_.instructions.size();
      const size_t outputs = program_.outputs.size();
      statement(tokens);
      tokens.expect_end();
      for (size_t i = instructions; i < program_.instructions.size(); ++i) {
        program_.instructions[i].line = text.line_number();
      }
      if (outputs < program_.outputs.size()) program_.outputs.back().line = text.line_number();
      if (std::max(program_.inputs.size(), program_.outputs.size()) > kMostInstructions) {
        text.refuse("more than {} inputs or outputs", kMostInstructions);
      }
    }
    if (program_.outputs.empty()) text.refuse("the program has no output");
    return std::move(program_);
  }

 private:
  struct Operand {
    enum class Kind { kInteger, kInput, kMemory };

    Kind kind;
    size_t index = 0;
    int64_t integer = 0;
  };
  using Kind = Operand::Kind;

  void statement(Tokens& tokens) {
    const size_t column = tokens.column();
    const std::string word = tokens.take_name();
    if (tokens.accept("=")) {
      if (inputs_.contains(word)) tokens.refuse_at(column, "an input cannot be assigned to");
      const size_t value = expression(tokens);
      memory_[word] = value;
    } else if (word == "input") {
      declare(tokens);
    } else if (word == "output") {
      const size_t value = in_memory(operand(tokens));
      const uint64_t modulus = tokens.accept("mod") ? tokens.take_integer(2, INT64_MAX) : 2;
      program_.outputs.push_back({value, modulus});
    } else if (word == "disclose") {
      disclose(tokens);
    } else {
      tokens.refuse_at(column, "expected input, output, disclose or an assignment");
    }
  }

  void declare(Tokens& tokens) {
    const size_t column = tokens.column();
    Input input{tokens.take_name()};
    if (inputs_.contains(input.name) || memory_.contains(input.name)) {
      tokens.refuse_at(column, fmt::format("'{}' is already defined", printable(input.name)));
    }
    input.large = tokens.accept("large");
    if (!input.large && !tokens.peek().empty()) {
      input.range.low = tokens.take_integer(-kLargestFactor, kLargestFactor);
      input.range.high = tokens.take_integer(input.range.low, kLargestFactor);
    }
    inputs_[input.name] = program_.inputs.size();
    program_.inputs.push_back(input);
  }

  void disclose(Tokens& tokens) {
    const auto input = inputs_.find(std::string(tokens.peek()));
    if (input == inputs_.end() || !program_.inputs[input->second].large) {
      tokens.refuse_for_lack_of("a large input");
    }
    tokens.take_name();
    tokens.expect("if");
    const size_t condition = in_memory(operand(tokens));
    program_.outputs.push_back({.value = condition, .modulus = 0, .input = input->second});
  }

  size_t expression(Tokens& tokens) {
    Operand a = operand(tokens);
    if (tokens.peek().empty()) return in_memory(a);
    const size_t column = tokens.column();
    const std::string_view sign = tokens.peek();
    if (!tokens.accept("+") && !tokens.accept("-") && !tokens.accept("*")) {
      tokens.refuse_for_lack_of("+, -, * or the end");
    }
    Operand b = operand(tokens);
    if (sign != "*") {
      const size_t left = in_memory(a);
      const size_t right = in_memory(b);
      return sign == "+" ? program_.add(left, right) : program_.subtract(left, right);
    }
    if (b.kind < a.kind) std::swap(a, b);
    if (a.kind == Kind::kMemory)
      tokens.refuse_at(column, "one factor must be an input or a number");
    if (a.kind == Kind::kInteger) return program_.scale(a.integer, in_memory(b));
    return program_.multiply(a.index, in_memory(b));
  }

  Operand operand(Tokens& tokens) {
    if (tokens.at_integer()) {
      return {Kind::kInteger, 0, tokens.take_integer(-kLargestFactor, kLargestFactor)};
    }
    const size_t column = tokens.column();
    if (!tokens.at_name()) tokens.refuse_for_lack_of("a name or a number");
    const std::string name = tokens.take_name();
    if (memory_.contains(name)) return {Kind::kMemory, memory_[name]};
    if (!inputs_.contains(name)) {
      tokens.refuse_at(column, fmt::format("'{}' is not defined", printable(name)));
    }
    if (program_.inputs[inputs_[name]].large) {
      tokens.refuse_at(column, "a large input can only be disclosed");
    }
    return {Kind::kInput, inputs_[name]};
  }

  size_t in_memory(const Operand& operand) {
    if (operand.kind == Kind::kInteger) return program_.constant(operand.integer);
    return operand.kind == Kind::kInput ? program_.load(operand.index) : operand.index;
  }

  Program program_;
  std::map<std::string, size_t> inputs_;
  std::map<std::string, size_t> memory_;
};

// Lines such as `start = a ? next : 0`.
Program read_branching(TextInput& text, const std::string& source) {
  struct Edge {
    std::string target;
    size_t column;
  };
  struct Line {
    size_t number;
    std::string name;
    std::string variable;
    Edge if_one;
    Edge if_zero;
  };
  std::vector<Line> lines;
  std::set<std::string> defined;
  std::map<std::string, size_t, decltype(&comes_before)> variables(comes_before);
  while (text.next()) {
    if (lines.size() == kMostInstructions) text.refuse("more than {} nodes", kMostInstructions);
    Tokens tokens = tokens_of(text, source);
    const auto edge_after = [&](std::string_view sign) {
      tokens.expect(sign);
      Edge edge{std::string(tokens.peek()), tokens.column()};
      if (!tokens.at_name() && edge.target != "0" && edge.target != "1") {
        tokens.refuse_for_lack_of("a node, 0 or 1");
      }
      tokens.accept(edge.target);
      return edge;
    };
    const size_t column = tokens.column();
    const std::string name = tokens.take_name();
    if (!defined.insert(name).second) tokens.refuse_at(column, "this node is already defined");
    tokens.expect("=");
    lines.push_back(
        {text.line_number(), name, tokens.take_name(), edge_after("?"), edge_after(":")});
    tokens.expect_end();
    variables[lines.back().variable] = 0;
  }
  if (lines.empty()) text.refuse("the program has no node");

  std::vector<std::string> names;
  for (auto& [name, index] : variables) {
    index = names.size();
    names.push_back(name);
  }
  BranchingProgram branching(source);
  std::map<std::string, BranchingProgram::Node> nodes = {{"0", BranchingProgram::kReject},
                                                         {"1", BranchingProgram::kAccept}};
  for (auto line = lines.rbegin(); line != lines.rend(); ++line) {
    const auto follow = [&](const Edge& edge) {
      if (nodes.contains(edge.target)) return nodes[edge.target];
      fail(Fault::kUsage, "{}, line {}, column {}: no later line defines '{}'", source,
           line->number, edge.column, printable(edge.target));
    };
    const auto if_one = follow(line->if_one);
    const auto if_zero = follow(line->if_zero);
    nodes[line->name] = branching.branch(variables[line->variable], if_one, if_zero);
  }
  return branching.compile(nodes[lines.front().name], names);
}

}  // namespace

Program read_program(const std::filesystem::path& path) {
  TextInput text(path);
  if (!text.next()) text.refuse("the file is empty, or has only comments");
  Tokens tokens = tokens_of(text, path.string());
  const bool is_rms = tokens.accept("rms");
  if (!is_rms && !tokens.accept("branching")) tokens.refuse_for_lack_of("'rms 1' or 'branching 1'");
  const int64_t version = tokens.take_integer(1, INT32_MAX);
  if (version > kVersion) {
    text.refuse("the format version is {}, and this release reads up to {}", version, kVersion);
  }
  tokens.expect_end();
  return is_rms ? RmsReader(path.string()).read(text) : read_branching(text, path.string());
}

std::string to_text(const Program& program) {
  std::string text = fmt::format("rms {}\n", kVersion);
  std::string prefix = "y";
  for (const Input& input : program.inputs) {
    text += input.large
                ? fmt::format("input {} large\n", input.name)
                : fmt::format("input {} {} {}\n", input.name, input.range.low, input.range.high);
  }
  const auto clashes = [&](const Input& input) { return input.name.starts_with(prefix); };
  while (std::any_of(program.inputs.begin(), program.inputs.end(), clashes)) prefix += '_';

  const auto name = [&](size_t value) { return prefix + std::to_string(value); };
  const auto right_side = [&](const Instruction& step) {
    switch (step.op) {
      case Op::kConstant: return std::to_string(step.constant);
      case Op::kLoad: return program.inputs[step.input].name;
      case Op::kAdd: return name(step.left) + " + " + name(step.right);
      case Op::kSubtract: return name(step.left) + " - " + name(step.right);
      case Op::kScale: return std::to_string(step.constant) + " * " + name(step.left);
      case Op::kMultiply: break;
    }
    return program.inputs[step.input].name + " * " + name(step.left);
  };
  for (size_t i = 0; i < program.instructions.size(); ++i) {
    text += fmt::format("{} = {}\n", name(i), right_side(program.instructions[i]));
  }
  for (const Output& output : program.outputs) {
    text += output.discloses()
                ? fmt::format("disclose {} if {}\n", program.inputs[output.input].name,
                              name(output.value))
                : fmt::format("output {} mod {}\n", name(output.value), output.modulus);
  }
  return text;
}

}  // namespace reprise::hss

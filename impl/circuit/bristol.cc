#include "circuit/bristol.h"

#include <algorithm>
#include <numeric>

#include "circuit/builder.h"
#include "core/files/text_input.h"

namespace reprise::circuit {
namespace {

using Numbers = std::vector<size_t>;

size_t number_in(const TextInput& input, std::string_view field) {
  const std::optional<uint64_t> number = parse_unsigned(field);
  if (!number) input.refuse("'{}' is not a whole number", printable(field));
  return *number;
}

Numbers numbers_on_line(const TextInput& input) {
  Numbers numbers;
  for (const std::string_view field : input.fields()) numbers.push_back(number_in(input, field));
  return numbers;
}

size_t sum_of(const Numbers& widths) {
  return std::accumulate(widths.begin(), widths.end(), size_t{0});
}

struct Header {
  size_t gates = 0;
  size_t wires = 0;
  Numbers input_widths;
  Numbers output_widths;
};

// Leaves the input on the first gate, or at its end.
class HeaderReader {
 public:
  explicit HeaderReader(TextInput& input) : input_(input) {}

  Header read() && {
    read_counts();
    if (!input_.next()) input_.refuse("the file ends before the sizes of the inputs");
    const Numbers second = numbers_on_line(input_);
    const size_t second_line = input_.line_number();
    // "2 128 128" is a legal second line in both formats. Only Fashion has a third of numbers.
    if (input_.next() && parse_unsigned(input_.fields().back())) {
      header_.input_widths = counted_widths(second, second_line, "input");
      header_.output_widths =
          counted_widths(numbers_on_line(input_), input_.line_number(), "output");
      input_.next();
    } else {
      if (second.size() != 3)
        input_.refuse_at(second_line, "expected three sizes, or a third line");
      header_.input_widths = checked_widths({second[0], second[1]}, second_line, "input");
      header_.output_widths = checked_widths({second[2]}, second_line, "output");
    }
    return std::move(header_);
  }

 private:
  void read_counts() {
    constexpr size_t kShortestGate = std::string_view("1 1 0 1 EQ").size();
    if (!input_.next()) input_.refuse("the file is empty; expected a Bristol circuit");
    const Numbers counts = numbers_on_line(input_);
    if (counts.size() != 2) input_.refuse("expected the number of gates and the number of wires");
    header_.gates = counts[0];
    header_.wires = counts[1];
    // Nothing is allocated on the header's word alone.
    if (header_.gates > input_.file_size() / kShortestGate) {
      input_.refuse(
          "the header promises {} gates, but the file has only {} bytes; is it truncated?",
          header_.gates, input_.file_size());
    }
    const size_t most_wires = std::min(kMostWires, kMostInputOrOutputBits + input_.file_size());
    if (header_.wires > most_wires) {
      input_.refuse("the header promises {} wires; a file of this size may have {}", header_.wires,
                    most_wires);
    }
  }

  Numbers counted_widths(const Numbers& numbers, size_t line, std::string_view kind) const {
    if (numbers.front() != numbers.size() - 1) {
      input_.refuse_at(line, fmt::format("{} {} values are announced, but {} sizes follow",
                                         numbers.front(), kind, numbers.size() - 1));
    }
    return checked_widths({numbers.begin() + 1, numbers.end()}, line, kind);
  }

  Numbers checked_widths(Numbers widths, size_t line, std::string_view kind) const {
    std::erase(widths, 0);
    if (widths.empty()) input_.refuse_at(line, fmt::format("the circuit has no {} bits", kind));
    const size_t most = std::min(header_.wires, kMostInputOrOutputBits);
    if (*std::max_element(widths.begin(), widths.end()) > most || sum_of(widths) > most) {
      input_.refuse_at(line, fmt::format("more {} bits than {} {}", kind,
                                         most == header_.wires ? "wires," : "the limit of", most));
    }
    return widths;
  }

  TextInput& input_;
  Header header_;
};

class GateReader {
 public:
  GateReader(TextInput& input, const Header& header)
      : input_(input), header_(header), builder_(header.input_widths), written_(header.wires) {
    for (Wire wire = 0; wire < sum_of(header.input_widths); ++wire) written_[wire] = wire;
  }

  BooleanCircuit read() && {
    for (size_t gate = 0; gate < header_.gates; ++gate) {
      if (input_.fields().empty()) {
        input_.refuse("the file ends after {} of its {} gates", gate, header_.gates);
      }
      read_gate();
      input_.next();
    }
    if (!input_.fields().empty()) input_.refuse("more gates than the header's {}", header_.gates);
    add_outputs();
    return std::move(builder_).finish();
  }

 private:
  void read_gate() {
    const auto& fields = input_.fields();
    const std::string_view name = fields.back();
    if (fields.size() < 5 || parse_unsigned(name)) {
      input_.refuse("expected a gate, such as '2 1 0 1 2 XOR'; is the file truncated?");
    }
    const size_t ins = number_in(input_, fields[0]);
    const size_t outs = number_in(input_, fields[1]);
    const size_t listed = fields.size() - 3;
    if (ins > listed || outs != listed - ins) {
      input_.refuse("{} inputs and {} outputs are announced, but {} wires follow", ins, outs,
                    listed);
    }
    const auto require_shape = [&](bool fits) {
      if (!fits) input_.refuse("{} cannot have {} inputs and {} outputs", name, ins, outs);
    };
    const auto in = [&](size_t index) { return read_wire(fields[2 + index]); };

    results_.clear();
    if (name == "XOR" || name == "AND") {
      require_shape(ins == 2 && outs == 1);
      const Bit left = in(0);
      results_.push_back(name == "XOR" ? left ^ in(1) : left & in(1));
    } else if (name == "OR" || name == "LOR") {
      require_shape(ins == 2 && outs == 1);
      const Bit both = in(0) & in(1);
      results_.push_back(in(0) ^ in(1) ^ both);
    } else if (name == "MAND") {
      require_shape(ins == 2 * outs);
      for (size_t i = 0; i < outs; ++i) results_.push_back(in(i) & in(outs + i));
    } else if (name == "INV" || name == "NOT" || name == "EQW") {
      require_shape(ins == 1 && outs == 1);
      results_.push_back(name == "EQW" ? in(0) : ~in(0));
    } else if (name == "EQ") {
      require_shape(ins == 1 && outs == 1);
      if (fields[2] != "0" && fields[2] != "1") input_.refuse("EQ takes the constant 0 or 1");
      results_.push_back(builder_.constant(fields[2] == "1"));
    } else {
      input_.refuse("'{}' is not XOR, AND, OR, INV, EQ, EQW or MAND", printable(name));
    }
    for (size_t i = 0; i < outs; ++i) {
      if (results_[i].wire >= kMostWires) input_.refuse("more than {} wires", kMostWires);
      written_[wire_number(fields[2 + ins + i])] = results_[i].wire;
    }
  }

  size_t wire_number(std::string_view field) const {
    const size_t number = number_in(input_, field);
    if (number >= header_.wires) {
      input_.refuse("wire {} is out of range; the header has {} wires", number, header_.wires);
    }
    return number;
  }

  Bit read_wire(std::string_view field) {
    const std::optional<Wire> wire = written_[wire_number(field)];
    if (!wire) input_.refuse("wire {} is read before it is written", field);
    return {&builder_, *wire};
  }

  void add_outputs() {
    size_t number = header_.wires - sum_of(header_.output_widths);
    for (const size_t width : header_.output_widths) {
      std::vector<Bit> bits(width);
      for (Bit& bit : bits) {
        const std::optional<Wire> wire = written_[number];
        if (!wire) input_.refuse("output wire {} is never written", number);
        bit = {&builder_, *wire};
        ++number;
      }
      builder_.add_output(bits);
    }
  }

  TextInput& input_;
  const Header& header_;
  Builder builder_;
  std::vector<std::optional<Wire>> written_;  // by the file's wire number
  std::vector<Bit> results_;
};

}  // namespace

BooleanCircuit read_bristol(const std::filesystem::path& path) {
  TextInput input(path, {.slashes_start_comments = true});
  const Header header = HeaderReader(input).read();
  return GateReader(input, header).read();
}

}  // namespace reprise::circuit

#include "leviosa/circuit.h"

#include <algorithm>
#include <unordered_map>

#include "core/binary.h"
#include "core/files/text_input.h"
#include "core/hash.h"
#include "core/hex.h"

namespace reprise::leviosa {
namespace {

using Value = ArithmeticCircuit::Value;

constexpr std::string_view kMagic = "leviosa-circuit";
constexpr uint64_t kVersion = 1;
constexpr size_t kMostValues = 10'000'000;

class Reader {
 public:
  Reader(const std::filesystem::path& path, const Field& field) : text_(path), field_(field) {}

  ArithmeticCircuit read() {
    read_header();
    while (text_.next()) read_statement();
    if (circuit_.inputs[0].empty() && circuit_.inputs[1].empty()) {
      text_.refuse("the circuit has no input");
    }
    if (circuit_.outputs[0].empty() && circuit_.outputs[1].empty()) {
      text_.refuse("the circuit has no output");
    }
    return std::move(circuit_);
  }

 private:
  // factor * value, so that a number is a multiple of value 0.
  struct Operand {
    Value value;
    Element factor;
  };

  std::string_view field(size_t index) const { return text_.fields()[index]; }

  void read_header() {
    if (!text_.next() || field(0) != kMagic || text_.fields().size() != 2) {
      text_.refuse("a circuit starts with the line '{} {}'", kMagic, kVersion);
    }
    if (parse_unsigned(field(1)) != kVersion) {
      text_.refuse("the format's version is {}, and this release reads {}", printable(field(1)),
                   kVersion);
    }
  }

  void read_statement() {
    const std::string_view keyword = field(0);
    if (keyword == "input") return read_inputs();
    if (keyword == "output") return read_outputs();
    if (keyword == "add" || keyword == "sub" || keyword == "mul") return read_gate(keyword);
    text_.refuse("'{}' is no statement; there are input, add, sub, mul and output",
                 printable(keyword));
  }

  void read_inputs() {
    if (text_.fields().size() < 3 || (field(1) != "0" && field(1) != "1")) {
      text_.refuse("input takes a party, 0 or 1, and then one or more names");
    }
    for (size_t i = 2; i < text_.fields().size(); ++i) {
      circuit_.inputs[field(1) == "0" ? 0 : 1].push_back(define(field(i), 0));
    }
  }

  void read_outputs() {
    if (text_.fields().size() < 3 || (field(1) != "0" && field(1) != "1" && field(1) != "both")) {
      text_.refuse("output takes a recipient, 0, 1 or both, and then one or more names");
    }
    for (size_t i = 2; i < text_.fields().size(); ++i) {
      if (field(1) != "1") circuit_.outputs[0].push_back(look_up(field(i)));
      if (field(1) != "0") circuit_.outputs[1].push_back(look_up(field(i)));
    }
    if (circuit_.outputs[0].size() + circuit_.outputs[1].size() > kMostValues) {
      text_.refuse("the circuit has more than {} outputs", kMostValues);
    }
  }

  void read_gate(std::string_view keyword) {
    if (text_.fields().size() != 4) {
      text_.refuse("{} takes a new name and two operands, not {} fields", keyword,
                   text_.fields().size() - 1);
    }
    const Operand left = operand(field(2));
    Operand right = operand(field(3));
    const bool is_product = keyword == "mul" && left.value != 0 && right.value != 0;
    const size_t depth = std::max(depths_[left.value], depths_[right.value]) + (is_product ? 1 : 0);
    const Value out = define(field(1), depth);
    if (depth == circuit_.layers.size()) circuit_.layers.emplace_back();
    ArithmeticCircuit::Layer& layer = circuit_.layers[depth];
    if (is_product) {
      layer.products.push_back({out, left.value, right.value});
    } else if (keyword == "mul") {
      layer.sums.push_back(
          {out, left.value + right.value, field_.multiply(left.factor, right.factor), 0, 0});
    } else {
      if (keyword == "sub") right.factor = field_.negate(right.factor);
      layer.sums.push_back({out, left.value, left.factor, right.value, right.factor});
    }
  }

  static bool is_name(std::string_view text) {
    const char first = text.empty() ? ' ' : text[0];
    return first == '_' || (first >= 'a' && first <= 'z') || (first >= 'A' && first <= 'Z');
  }

  Operand operand(std::string_view text) const {
    if (is_name(text)) return {look_up(text), 1};
    const std::optional<Element> number = parse_element(text, field_);
    if (!number) {
      text_.refuse("'{}' is neither a name nor a decimal number below {}", printable(text),
                   field_.prime());
    }
    return {0, *number};
  }

  Value look_up(std::string_view name) const {
    const auto found = names_.find(std::string(name));
    if (found == names_.end()) text_.refuse("'{}' is not defined above", printable(name));
    return found->second;
  }

  Value define(std::string_view name, size_t depth) {
    if (!is_name(name)) {
      text_.refuse("'{}' is no name: those start with a letter or _", printable(name));
    }
    if (!names_.emplace(name, circuit_.values).second) {
      text_.refuse("'{}' is defined twice", printable(name));
    }
    if (circuit_.values > kMostValues) {
      text_.refuse("the circuit has more than {} inputs and gates", kMostValues);
    }
    depths_.push_back(depth);
    return circuit_.values++;
  }

  TextInput text_;
  Field field_;
  ArithmeticCircuit circuit_;
  std::unordered_map<std::string, Value> names_;
  std::vector<size_t> depths_{0};
};

}  // namespace

size_t ArithmeticCircuit::products() const {
  size_t count = 0;
  for (const Layer& layer : layers) count += layer.products.size();
  return count;
}

std::string ArithmeticCircuit::fingerprint() const {
  BinaryWriter writer;
  const auto put = [&](const auto& list) {
    writer.put(list.size());
    writer.put_bytes(bytes_of(list));
  };
  for (const size_t party : {0, 1}) {
    put(inputs[party]);
    put(outputs[party]);
  }
  for (const Layer& layer : layers) {
    put(layer.products);
    put(layer.sums);
  }
  return to_hex(sha256(bytes_of(writer.data())));
}

ArithmeticCircuit read_circuit(const std::filesystem::path& path, const Field& field) {
  return Reader(path, field).read();
}

std::optional<Element> parse_element(std::string_view text, const Field& field) {
  const bool is_negative = text.starts_with('-');
  const std::optional<uint64_t> size = parse_unsigned(text.substr(is_negative ? 1 : 0));
  if (!size || *size >= field.prime()) return std::nullopt;
  return is_negative ? field.negate(*size) : *size;
}

}  // namespace reprise::leviosa

#include "hss/tasks/common.h"

#include "core/hex.h"
#include "hss/rms/formula.h"
#include "hss/rms/program_text.h"
#include "hss/rms/tokens.h"

namespace reprise::hss {
namespace {

Integer parse_input(const TextInput& line, std::string_view field, const Input& input) {
  if (input.large) {
    const auto digits = hex_digits(field);
    if (!digits || digits->size() > kLargeInputBits / 4) {
      line.refuse("{} must be at most {} hexadecimal digits", input.name, kLargeInputBits / 4);
    }
    return Integer(std::string(*digits), 16);
  }
  const std::optional<int64_t> value = parse_signed(field);
  if (!value) line.refuse("{} is not a whole number", input.name);
  if (!input.range.contains(*value)) {
    line.refuse("{} is beyond its declared range, {} to {}", input.name, input.range.low,
                input.range.high);
  }
  return *value;
}

}  // namespace

std::string security_model(std::string_view own) {
  return fmt::format(
      "{}{}Semi-honest, against one of two servers and any clients. About 80 bits with the "
      "1536-bit group; more, but not 128, with --group 3072. A server that learns of a failure "
      "learns about inputs and key",
      own, own.empty() ? "" : ". ");
}

std::vector<Option> joined(std::initializer_list<std::vector<Option>> lists) {
  std::vector<Option> all;
  for (const std::vector<Option>& list : lists) all.insert(all.end(), list.begin(), list.end());
  return all;
}

bool has_files(const Options& options, const std::vector<std::string>& names) {
  const auto given = [&](const std::string& name) { return options.file(name).has_value(); };
  const auto present = std::find_if(names.begin(), names.end(), given);
  const auto absent = std::find_if_not(names.begin(), names.end(), given);
  if (present != names.end() && absent != names.end()) {
    fail(Fault::kUsage, "--{} needs --{}; leave out all files for a benchmark", *present, *absent);
  }
  return absent == names.end();
}

Option group_option() {
  return Option::integer("group", 1536, 1536, 3072,
                         "Bits of the modulus: 1536 (about 80 bits of security) or 3072");
}

const Group& group_of(const Options& options) { return Group::of_size(options.count("group")); }

Option base_option() {
  return Option::integer("base", 16, 2, KeyShape::kLargestBase, "B, the base of the key's digits");
}

std::vector<Option> key_options() {
  return {group_option(), base_option(),
          Option::flag("compress", "Nearly halve public-key ciphertexts, assuming ESDH"),
          Option::integer("leaked-bits", 0, 0, KeyShape::kMostLeakedBits,
                          "Bits of the key that may leak without harm"),
          Option::choice("key-protection", {"longer", "hashed"},
                         "Against that leakage: a longer key, or a statistically uniform one")};
}

KeyShape shape_of(const Options& options) {
  return {static_cast<uint32_t>(options.count("base")), options.flag("compress"),
          static_cast<uint32_t>(options.count("leaked-bits")),
          options.text("key-protection") == "hashed"};
}

KeyParameters typical_parameters(const Group& group, const KeyShape& shape) {
  return {group, shape, Seed{}};
}

size_t key_memory_bytes(const KeyParameters& parameters, size_t pads) {
  const size_t number = parameters.share_bits() / 8 + 64;
  const size_t one_key =
      parameters.rows() * (3 * parameters.group().bytes() * 2 + parameters.keys() * number) +
      pads * (parameters.keys() + 1) * number;
  const size_t encryption_tables =
      (parameters.keys() + 8) * 8 * parameters.share_bits() * parameters.group().bytes();
  return 12 * one_key + encryption_tables + 4 * kMiB;
}

std::vector<Option> program_options() {
  return {Option::text("formula", "", "A Boolean formula, such as '(a & b) | !c'"),
          Option::input_file("program", "public", "Or an RMS or branching program")};
}

Program program_of(const Options& options, bool on_files) {
  const std::string& formula = options.text("formula");
  const auto file = options.file("program");
  if (file && !formula.empty()) fail(Fault::kUsage, "give --formula or --program, not both");
  if (!file && formula.empty()) {
    if (on_files) fail(Fault::kUsage, "give --formula or --program");
    return example_program();
  }
  Program program = file ? read_program(*file) : Formula(formula, "--formula").compile();
  if (program.inputs.empty()) fail(Fault::kUsage, "{} has no inputs", program.source);
  return program;
}

Program example_program() { return Formula("(a & b) | !c", "the example").compile(); }

Digest digest_of(const Program& program) { return sha256(bytes_of(to_text(program))); }

Option failure_option(double fallback, const std::string& of_what) {
  return Option::number("failure", fallback, 1e-12, 0.5,
                        "The most that the probability of a flag may be, for " + of_what);
}

Option threads_option() {
  return Option::integer("threads", 1, 1, 64, "Threads of a server, over independent instances");
}

Option encryption_option(bool secret_key) {
  std::vector<std::string> choices = {"public-key", "secret-key"};
  if (secret_key) std::swap(choices[0], choices[1]);
  return Option::choice("encryption", choices, "With the secret key, inputs load for free");
}

bool uses_secret_key(const Options& options) { return options.text("encryption") == "secret-key"; }

std::vector<Option> evaluation_options() {
  return {failure_option(0.001, "each line"),
          Option::choice("conversion", {"randomised", "plain", "masked"},
                         "How bits are multiplied. Masking takes a key with pads"),
          Option::choice("flags", {"steps", "single"},
                         "A server names the steps that may have failed, or only says if any has"),
          Option::integer("window", 0, 0, 12, "R, the window of the tables; 0 chooses it"),
          threads_option()};
}

EvaluationPlan plan_of(const Options& options, Program program, bool from_secret_key) {
  const std::string& name = options.text("conversion");
  const Conversion unmasked = name == "plain" ? Conversion::kPlain : Conversion::kRandomised;
  return {std::move(program), name == "masked" ? Conversion::kMasked : unmasked, from_secret_key,
          options.text("flags") == "single" ? Flagging::kSingle : Flagging::kSteps};
}

void allow_for(Session& session, size_t multiplications) {
  session.mesh().multiply_patience(1 + multiplications / 5000);
}

Metric flagged_metric(const std::string& what) {
  return {"flagged", "count", Metric::Combine::kMax, what + " that may have failed"};
}

void report_flagged(Session& session, const std::vector<std::optional<Answer>>& answers) {
  session.report("flagged",
                 static_cast<double>(std::count(answers.begin(), answers.end(), std::nullopt)));
}

Metric pattern_metric() {
  return {"pattern", "bit", Metric::Combine::kMax, "d, as chosen for the failure rate"};
}

TextFormat table_of(const std::vector<Input>& inputs) {
  TextFormat format = TextFormat::table();
  for (const Input& input : inputs) format.names.push_back(input.name);
  return format;
}

Integers parse_inputs(const TextInput& line, const std::vector<Input>& inputs) {
  return parse_inputs(line, line.fields(), inputs);
}

Integers parse_inputs(const TextInput& line, std::vector<std::string_view> fields,
                      const std::vector<Input>& inputs) {
  const auto is_bit = [](const Input& input) { return !input.large && input.range.within_bit(); };
  if (fields.size() == 1 && fields[0].size() == inputs.size() &&
      std::all_of(inputs.begin(), inputs.end(), is_bit)) {
    const std::string_view bits = fields[0];
    fields.clear();
    for (size_t i = 0; i < bits.size(); ++i) fields.push_back(bits.substr(i, 1));
  }
  if (fields.size() != inputs.size()) {
    std::string names;
    for (const Input& input : inputs) names += (names.empty() ? "" : " ") + input.name;
    line.refuse("expected {} values ({}), found {}", inputs.size(), printable(names),
                fields.size());
  }
  Integers values;
  for (size_t i = 0; i < inputs.size(); ++i) {
    values.push_back(parse_input(line, fields[i], inputs[i]));
  }
  return values;
}

Integers read_only_line(const std::filesystem::path& path, const std::vector<Input>& inputs) {
  TextInput text(path, table_of(inputs));
  if (!text.next()) text.refuse("the file is empty, or has only comments");
  Integers values = parse_inputs(text, inputs);
  if (text.next()) text.refuse("there must be only one line, the query");
  return values;
}

Integers random_inputs(Prg& prg, const std::vector<Input>& inputs) {
  Integers values;
  for (const Input& input : inputs) {
    values.push_back(input.large ? random_bits(prg, kLargeInputBits)
                                 : random_below(prg, input.range.width() + 1) + input.range.low);
  }
  return values;
}

std::string to_line(const Program& program, const std::optional<Answer>& answer) {
  if (!answer) return "fail\n";
  std::string line;
  for (size_t i = 0; i < answer->size(); ++i) {
    const std::optional<Integer>& value = (*answer)[i];
    if (!value) {
      line += "none";
    } else if (program.outputs[i].discloses()) {
      line += fmt::format("{:0>{}}", value->get_str(16), kLargeInputBits / 4);
    } else {
      line += value->get_str();
    }
    line += i + 1 < answer->size() ? ' ' : '\n';
  }
  return line;
}

void check_answer(const Program& program, const Integers& inputs,
                  const std::optional<Answer>& answer) {
  if (answer && *answer != answer_in_the_clear(program, inputs)) {
    fail(Fault::kWrongAnswer, "wrong answer: an output without a flag differs from the plain one");
  }
}

std::string nonce_of(std::initializer_list<uint64_t> numbers, Bytes context) {
  BinaryWriter nonce;
  nonce.put_bytes(bytes_of(numbers));
  nonce.put_bytes(context);
  return nonce.data();
}

}  // namespace reprise::hss

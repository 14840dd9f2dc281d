// The options, metrics and text lines that several tasks have in common.
#pragma once

#include "core/files/text_input.h"
#include "core/hash.h"
#include "hss/scheme/codec.h"
#include "task/task.h"

namespace reprise::hss {

// Starts with what the task adds to the scheme's model.
std::string security_model(std::string_view own = "");

std::vector<Option> joined(std::initializer_list<std::vector<Option>> lists);

// True if all are given, and false if none is.
bool has_files(const Options& options, const std::vector<std::string>& names);

Option group_option();
const Group& group_of(const Options& options);

Option base_option();
// --group, --base, --compress, --leaked-bits and --key-protection
std::vector<Option> key_options();
KeyShape shape_of(const Options& options);

// Of the same size as any other with this shape, for planning before there is a key.
KeyParameters typical_parameters(const Group& group, const KeyShape& shape);
size_t key_memory_bytes(const KeyParameters& parameters, size_t pads);

// --formula and --program. A benchmark needs neither, and then runs the example.
std::vector<Option> program_options();
Program program_of(const Options& options, bool on_files);
Program example_program();
Digest digest_of(const Program& program);

Option failure_option(double fallback, const std::string& of_what);
Option threads_option();
// --encryption, with this default
Option encryption_option(bool secret_key);
bool uses_secret_key(const Options& options);
// --failure, --conversion, --flags, --window and --threads
std::vector<Option> evaluation_options();
EvaluationPlan plan_of(const Options& options, Program program, bool from_secret_key);

// The servers are silent while they evaluate, so --timeout counts for each 5,000 multiplications.
void allow_for(Session& session, size_t multiplications);

Metric flagged_metric(const std::string& what);
void report_flagged(Session& session, const std::vector<std::optional<Answer>>& answers);
Metric pattern_metric();

// A column for each input.
TextFormat table_of(const std::vector<Input>& inputs);
// One value for each input. Refuses a line that has others, and never quotes it.
Integers parse_inputs(const TextInput& line, const std::vector<Input>& inputs);
Integers parse_inputs(const TextInput& line, std::vector<std::string_view> fields,
                      const std::vector<Input>& inputs);
Integers read_only_line(const std::filesystem::path& path, const std::vector<Input>& inputs);
Integers random_inputs(Prg& prg, const std::vector<Input>& inputs);
// With its line feed.
std::string to_line(const Program& program, const std::optional<Answer>& answer);

// Fails the benchmark if an answer that was not flagged differs from plain arithmetic.
void check_answer(const Program& program, const Integers& inputs,
                  const std::optional<Answer>& answer);

// Distinct for each list of numbers.
std::string nonce_of(std::initializer_list<uint64_t> numbers, Bytes context = {});

}  // namespace reprise::hss

#include "hss/tasks/roles/steps.h"

#include "hss/tasks/answers.h"
#include "hss/tasks/spent_pads.h"

namespace reprise::hss {

void check_key(const PublicKey& key, const FileOption& keys, const KeyOptions& asked,
               const FileOption& output) {
  refuse_key_file_as_output(
      output, keys,
      {kPublicKeyName, kSecretKeyName, spent_pads_file_name(0), spent_pads_file_name(1)});
  const KeyShape& shape = key.parameters.shape();
  const auto check = [&](std::string_view name, size_t given, size_t fallback, size_t real) {
    if (given == fallback || given == real) return;
    fail(Fault::kUsage, "the key in {} was made with another --{}", keys->string(), name);
  };
  check("group", asked.group->bits(), 1536, key.parameters.group().bits());
  check("base", asked.shape.base, KeyShape{}.base, shape.base);
  check("compress", asked.shape.compressed, false, shape.compressed);
  check("leaked-bits", asked.shape.leaked_bits, 0, shape.leaked_bits);
  check("key-protection", asked.shape.hashed, false, shape.hashed);
}

CiphertextFile encrypt_lines(Encryptor encryptor, const KeyParameters& parameters,
                             const InputLayout& layout, size_t lines,
                             const std::function<Integers(size_t)>& values_of) {
  BinaryWriter body;
  for (size_t i = 0; i < lines; ++i) {
    put(body, parameters, encrypt_inputs(encryptor, layout.inputs, layout.shorts, values_of(i)));
  }
  return {layout, lines, body.data()};
}

void report_sizes(Session& session, const KeyParameters& parameters, const CiphertextFile& file) {
  const auto& shorts = file.layout.shorts;
  const bool all_short = std::find(shorts.begin(), shorts.end(), false) == shorts.end();
  const InputLayout one({Input{}}, {all_short}, file.layout.from_secret_key);
  session.report("ciphertext_bytes", static_cast<double>(one.bytes(parameters)));
  session.report("bytes_per_line", static_cast<double>(file.layout.bytes(parameters)));
}

Answers decode_lines(Session& session, const Program& program, const ShareFile& a,
                     const ShareFile& b) {
  const bool swapped = a.label.party == 1;
  Answers answers;
  for (size_t i = 0; i < a.lines.size(); ++i) {
    answers.push_back(
        decode(*a.group, program, (swapped ? b : a).lines[i], (swapped ? a : b).lines[i]));
  }
  report_flagged(session, answers);
  return answers;
}

}  // namespace reprise::hss

#include "threshold/tasks/task_parts.h"

#include "threshold/tasks/key_folder.h"

namespace reprise::threshold {

Task with_committee(Task task) {
  task.security =
      "Secure with abort against any minority of malicious parties, at 40 bits of statistical "
      "security. " +
      task.security;
  if (task.security.back() == ' ') task.security.pop_back();
  task.fewest_parties = kFewestParties;
  task.most_parties = kMostParties;
  const char* help = task.implied_options
                         ? "How many parties; with --keys, as many as share the key"
                         : "How many parties";
  task.options.insert(task.options.begin(), Option::integer("parties", kFewestParties,
                                                            kFewestParties, kMostParties, help));
  return task;
}

Option variant_option() {
  return Option::choice("variant", {"paper", "best"},
                        "For ElGamal. best: shared in the exponent. Shares name their variant");
}

Option bits_option(int64_t fallback, std::string help) {
  return Option::integer("bits", fallback, 1, kMostPlaintextBits, std::move(help));
}

Metric ciphertext_bytes_metric() {
  return {"ciphertext_bytes", "B", Metric::Combine::kMax, "One ciphertext, in binary"};
}

std::string variant_of(const Options& options) {
  return options.declares("variant") ? options.text("variant") : "paper";
}

void protect_key_files(const Options& options) {
  refuse_key_file_as_output(options,
                            {public_file_name(Scheme::kElGamal), public_file_name(Scheme::kLwe)});
}

bool runs_on_files(const Options& options) {
  if (!options.file("keys") && !options.file("input") && !options.file("output")) return false;
  for (const char* name : {"keys", "input", "output"}) {
    if (!options.file(name)) {
      fail(Fault::kUsage,
           "--{} is missing; give --keys, --input and --output, or none of them for a benchmark",
           name);
    }
  }
  protect_key_files(options);
  return true;
}

std::vector<uint64_t> random_plaintexts(Prg& prg, size_t count, size_t bits) {
  std::vector<uint64_t> plaintexts(count);
  prg.fill(mutable_bytes_of(plaintexts));
  for (uint64_t& plaintext : plaintexts) plaintext %= uint64_t{1} << bits;
  return plaintexts;
}

void check_addends(size_t addends, size_t most, size_t bits) {
  if (addends > most) {
    fail(Fault::kUsage,
         "a sum of {} ciphertexts has too much noise to decrypt; a key of --bits {} allows {}",
         addends, bits, most);
  }
}

}  // namespace reprise::threshold

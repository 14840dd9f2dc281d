// What peers say in the protocols of one paper, which FUZZ_PAPER names.
//
// An input's first byte picks a task and the role to attack. The rest are edits of what that role
// heard in an honest run.
#include "araki/tasks/tasks.h"
#include "fuzz/fuzz.h"
#include "fuzz/replay.h"
#include "gmpfhe/tasks/tasks.h"
#include "hss/tasks/tasks.h"
#include "kdc/tasks/tasks.h"
#include "leviosa/tasks/tasks.h"
#include "threshold/tasks/tasks.h"

namespace reprise::fuzz {
namespace {

constexpr std::array kLines = {
    "araki.aes --batch 8 --batches 1 --randomness information-theoretic",
    "araki.aes --batch 8 --batches 1 --variant best --adversary malicious",
    "araki.arithmetic --gates 4 --depth 2 --ring prime --adversary malicious",
    "araki.arithmetic --gates 4 --depth 2 --adversary malicious",
    "araki.multiply --count 8 --ring prime",
    "araki.kdc-enroll --users 1",
    "hss.keygen --parties 2",
    "hss.keygen --parties 2 --variant best",
    "hss.formula --formula a&b --count 1 --failure 0.1",
    "hss.formula --formula a&b --count 1 --variant best",
    "hss.majority --inputs 1 --count 1 --leakage 0.01",
    "hss.file-system --attributes 2 --count 1",
    "hss.rss --multiplications 1 --tags 4 --count 1",
    "hss.pir --records 2",
    "hss.beaver --bits 2",
    "gmpfhe.tuples --kind z3 --count 64",
    "gmpfhe.tuples --kind z2 --count 64 --variant best",
    "gmpfhe.sample-weight --length 64 --weight 2",
    "gmpfhe.convert --count 64 --conversion zq-to-bits --parties 3",
    "gmpfhe.ckks-keygen --parameters 16:50,60 --allow-insecure",
    "gmpfhe.ckks-keygen --parameters 16:50,60 --allow-insecure --variant summed --parties 3",
    "gmpfhe.ckks-decrypt --parameters 16:58,52,60 --count 1 --allow-insecure",
    "gmpfhe.ghs-recrypt --m 85 --variant best --allow-insecure",
    "threshold.multiply --count 4 --parties 4",
    "threshold.circuit --gates 4 --depth 2",
    "threshold.elgamal-decrypt --bits 2",
    "threshold.tally --variant best --bits 2 --ballots 3",
    "threshold.lwe-decrypt --count 1",
    "threshold.ecdsa-keygen",
    "threshold.reshare --to-parties 3",
    "leviosa.triples --count 4 --security 1",
    "leviosa.circuit --gates 2 --field 64 --security 1 --batching across-servers",
    "leviosa.ole --count 4 --security 1 --backend ot",
};

struct Victim {
  Command command;
  size_t id;
  Heard heard;
};

std::vector<Victim> victims_of(const std::string& paper) {
  const auto tasks = joined<Task>({araki::tasks(), kdc::tasks(), hss::tasks(), gmpfhe::tasks(),
                                   threshold::tasks(), leviosa::tasks()});
  std::vector<Victim> victims;
  for (const std::string line : kLines) {
    if (!line.starts_with(paper + ".")) continue;
    try {
      const Command command = command_of(tasks, line);
      const std::vector<Heard> heard = record(command);
      for (size_t id = 0; id < heard.size(); ++id) {
        // If this failed, no edit would ever reach the later messages.
        replay(command, id, heard[id]);
        victims.push_back({command, id, heard[id]});
      }
    } catch (const Error& error) {
      throw std::logic_error(line + " fails with no edit: " + error.what());
    }
  }
  if (victims.empty()) throw std::logic_error("FUZZ_PAPER must name a paper");
  return victims;
}

// It is followed by `length` bytes, which go to `offset` of a message or an announced value.
struct Edit {
  uint16_t piece;
  uint8_t length;
  uint8_t kind;  // one in sixteen first ends the piece there, and one lengthens it
  uint32_t offset;
};

void apply_edits(Bytes edits, Heard& heard) {
  std::vector<std::string*> pieces;
  for (auto& term : heard.announced) pieces.push_back(&term.second);
  for (auto& [from, messages] : heard.messages) {
    for (std::string& message : messages) {
      if (!message.empty()) pieces.push_back(&message);
    }
  }
  while (edits.size() >= sizeof(Edit) && !pieces.empty()) {
    Edit edit{};
    std::memcpy(&edit, edits.data(), sizeof edit);
    const size_t length = std::min<size_t>(edit.length, edits.size() - sizeof edit);
    const Bytes text = edits.subspan(sizeof edit, length);
    edits = edits.subspan(sizeof edit + length);

    std::string& piece = *pieces[edit.piece % pieces.size()];
    const size_t offset = edit.offset % (piece.size() + 1);
    if (edit.kind % 16 == 1) piece.resize(offset + length);
    if (edit.kind % 16 == 2) piece.insert(offset, length, '\0');
    std::copy_n(text.begin(), std::min(length, piece.size() - offset), piece.data() + offset);
  }
}

}  // namespace

void parse(Bytes input) {
  const char* paper = std::getenv("FUZZ_PAPER");
  static const std::vector<Victim> kVictims = victims_of(paper != nullptr ? paper : "");
  if (input.empty()) return;
  const Victim& victim = kVictims[input[0] % kVictims.size()];
  Heard heard = victim.heard;
  apply_edits(input.subspan(1), heard);
  replay(victim.command, victim.id, heard);
}

}  // namespace reprise::fuzz

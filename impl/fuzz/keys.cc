// Key and share files of every kind. Their hashes would stop each mutation at the door, so an input
// is read as it is, and then again with its length and hashes put right.
#include "core/hash.h"
#include "fuzz/fuzz.h"
#include "gmpfhe/tasks/ckks/key_folder.h"
#include "gmpfhe/tasks/ghs/key_folder.h"
#include "hss/rms/formula.h"
#include "hss/rms/program_text.h"
#include "hss/tasks/files.h"
#include "hss/tasks/lattice/files.h"
#include "hss/tasks/spent_pads.h"
#include "kdc/tasks/database_files.h"
#include "threshold/tasks/key_folder.h"

namespace reprise::fuzz {
namespace {

namespace fs = std::filesystem;

// The layout is in docs/tasks.md.
constexpr size_t kPartyAt = 80;
constexpr size_t kLengthAt = 88;
constexpr size_t kPayloadHashAt = 96;
constexpr size_t kHeaderHashAt = 128;
constexpr size_t kPayloadAt = 160;

constexpr gmpfhe::bgv::ChainParameters kGhsSample = {257, 12, 2, gmpfhe::bgv::Secret::kSparse};

std::string resealed(Bytes input) {
  std::string file(input.begin(), input.end());
  const auto put = [&](size_t at, const auto& value) {
    std::memcpy(&file[at], &value, sizeof value);
  };
  put(kPartyAt, uint32_t{0});
  put(kLengthAt, uint64_t{input.size() - kPayloadAt});
  put(kPayloadHashAt, sha256(input.subspan(kPayloadAt)));
  put(kHeaderHashAt, sha256(bytes_of(file).first(kHeaderHashAt)));
  return file;
}

// Every key's name in it leads to file_of().
fs::path make_folder() {
  fs::path folder = "key-files";
  fs::remove_all(folder);
  fs::create_directory(folder);
  for (const char* name :
       {"party-0.share", "party-0.spent", hss::kPublicKeyName, hss::kSecretKeyName})
    fs::create_symlink(file_of({}), folder / name);
  return folder;
}

// A GHS public key is read only beside a sound share.
fs::path make_ghs_folder() {
  fs::path folder = "ghs-key-files";
  fs::remove_all(folder);
  fs::create_directory(folder);
  fs::create_symlink(REPRISE_SAMPLES "/ghs-v1/party-0.share", folder / "party-0.share");
  fs::create_symlink(file_of({}), folder / "public.key");
  return folder;
}

void read_ghs_keys(const fs::path& folder) {
  using namespace gmpfhe;
  static const ghs::KeyPlan kPlan = {std::make_unique<bgv::Chain>(kGhsSample, select_isa()), {}};
  bgv::PublicKeys keys(*kPlan.chain);
  ghs::KeyFolder(folder, kPlan, 0, 2, false).read(keys);
}

}  // namespace

void parse(Bytes input) {
  static const fs::path kFolder = make_folder();
  attempt([&] { read_key_file(file_of(input), {"araki.kdc-share", 1, kMiB}); });
  if (input.size() < kPayloadAt) return;
  const fs::path file = file_of(bytes_of(resealed(input)));
  attempt([] { kdc::read_editions(kFolder, 0); });
  attempt([] { gmpfhe::ckks::read_stored_share(kFolder, 0, 2); });
  attempt([] { threshold::options_of_keys({{"keys", kFolder.string()}}, std::nullopt); });

  static const hss::PublicKey kKey = hss::read_public_key(REPRISE_SAMPLES "/hss-v1/keys");
  static const hss::Program kProgram = hss::read_program(REPRISE_SAMPLES "/hss-v1/program.rms");
  attempt([] { hss::read_public_key(kFolder); });
  attempt([] { hss::read_secret_key(kFolder); });
  attempt([] { hss::read_evaluation_key(kFolder, 0); });
  attempt([&] { hss::CiphertextFile::read(file, kKey, kProgram); });
  attempt([&] { hss::ShareFile::read(file, kProgram); });

  namespace lattice = hss::lattice;
  static const auto kStored = lattice::read_public_key(REPRISE_SAMPLES "/hss-best-v1/keys");
  static const hss::EvaluationPlan kPlan =
      lattice::plan_of(hss::Formula("a & b", "the sample").compile());
  attempt([] { lattice::read_public_key(kFolder); });
  attempt([] { lattice::read_evaluation_key(kFolder, 0); });
  attempt([&] { lattice::read_ciphertexts(file, kStored.key_set, kStored.key.parameters, kPlan); });
  attempt([&] { lattice::ShareFile::read(file, kPlan.program); });
  attempt([] { gmpfhe::ghs::options_of_keys({{"keys", kFolder.string()}}); });

  static const fs::path kGhsFolder = make_ghs_folder();
  attempt([] { read_ghs_keys(kFolder); });
  attempt([] { read_ghs_keys(kGhsFolder); });
  static const auto kPadded = hss::read_evaluation_key(REPRISE_SAMPLES "/hss-pads-v1", 0);
  attempt([] { hss::check_unspent(kFolder, kPadded, {0, true}, 1); });
}

}  // namespace reprise::fuzz

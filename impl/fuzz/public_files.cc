// Public keys, ciphertexts and images, in the formats of SEAL, the threshold schemes and MNIST.
#include "threshold/tasks/public_files.h"

#include "fuzz/fuzz.h"
#include "gmpfhe/tasks/ckks/seal_files.h"
#include "gmpfhe/tasks/cnn/images.h"

namespace reprise::fuzz {
namespace {

template <class Scheme>
void read_as(const std::filesystem::path& file) {
  attempt([&] {
    typename Scheme::PublicKey key;
    threshold::read_public_key(file, key);
  });
  attempt([&] {
    typename Scheme::Row row;
    for (TextInput line(file); line.next();) threshold::parse_row(line, row);
  });
}

}  // namespace

void parse(Bytes input) {
  using namespace gmpfhe::ckks;
  static const Ring kRing(read_parameters(REPRISE_SAMPLES "/ckks-v1/parms.seal"));
  const std::filesystem::path file = file_of(input);
  attempt([&] { read_parameters(file); });
  attempt([&] { read_ciphertext(file, kRing); });
  attempt([&] { read_public_key(file, kRing); });
  attempt([&] {
    seal::KSwitchKeys keys;
    read_switching_keys(file, kRing, keys);
  });
  attempt([&] { gmpfhe::cnn::read_images(file); });
  read_as<threshold::ElGamal>(file);
  read_as<threshold::Lwe>(file);
}

}  // namespace reprise::fuzz

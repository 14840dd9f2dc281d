#include "gmpfhe/ghs/decryption.h"

#include "core/error.h"
#include "gmpfhe/mpc/conversions.h"

namespace reprise::gmpfhe::ghs {

Decryption::Decryption(AdditiveMpc& mpc, const bgv::Chain& chain) : mpc_(mpc), chain_(chain) {
  const uint64_t prime = chain.prime(0).value();
  modulus_ = to_wires(Shares(64 * words_for(chain.degree()), prime), std::bit_width(prime));
  for (PartyRange group = mpc.everyone(); group.size() > 1; group = group.half_with(mpc.id())) {
    stages_.push_front({group, Gates(mpc, group)});
  }
  for (Stage& stage : stages_) {
    stage.gates.rehearse([&] { add_halves(stage, modulus_); });
    stage.gates.make_all_triples();
  }
}

Number Decryption::add_halves(Stage& stage, const Number& half_sum) const {
  const Number zero(half_sum.size(), Bits(half_sum[0].size()));
  const bool lower = stage.group.lower_half().has(mpc_.id());
  return add_modulo(stage.gates, lower ? half_sum : zero, lower ? zero : half_sum, modulus_);
}

// Figure 5 gives a value from 0 to q - 1, whose lowest bit is wrong wherever the coefficient is
// negative. Adding (q - 1) / 2 first makes it the centred value plus that constant, without a wrap.
Bits Decryption::share_plaintext(const bgv::Ciphertext& ciphertext,
                                 const bgv::Polynomial& key_share) && {
  chain_.require_same(*ciphertext.chain, "the ciphertext");
  chain_.require_same(key_share.chain(), "the key share");
  if (ciphertext.primes != bgv::only(0) || ciphertext.plain_modulus != 2) {
    fail(Fault::kUsage,
         "decryption takes a ciphertext of the first prime, and a plaintext modulo 2");
  }
  const bool is_first = mpc_.id() == 0;
  // [v] = c0 + c1 [s] + (q - 1) / 2 modulo q
  bgv::Polynomial phase = is_first ? ciphertext.parts.at(0) : bgv::Polynomial(chain_, bgv::only(0));
  phase.add_product(ciphertext.parts.at(1), key_share);

  const bgv::Prime& prime = chain_.prime(0);
  const Modulus modulus(prime.value());
  const uint64_t half = is_first ? modulus.value() / 2 : 0;
  const bgv::Limb coefficients = phase.coefficients(0);
  Shares shifted(64 * words_for(chain_.degree()));
  for (size_t i = 0; i < chain_.degree(); ++i) {
    shifted[i] = modulus.add(prime.to_word(coefficients[i]), half);
  }

  // Figure 5 gives the bits of v, and m = v_0 ^ ((q - 1) / 2)_0.
  Number sum = to_wires(shifted, modulus_.size());
  for (Stage& stage : stages_) sum = add_halves(stage, sum);
  return sum[0] ^ Bits(sum[0].size(), -(half & 1));
}

bgv::Plaintext open_to_party_zero(AdditiveMpc& mpc, Bits share, size_t degree) {
  const MutableBytes ours = mutable_bytes_of(share.words);
  if (mpc.id() != 0) {
    std::copy(ours.begin(), ours.end(), mpc.postbox().to(0, ours.size()).begin());
    mpc.postbox().exchange();
    return {};
  }
  std::vector<Bytes> received;
  for (const size_t peer : mpc.everyone().without(0)) {
    received.emplace_back(mpc.postbox().from(peer, ours.size()));
  }
  mpc.postbox().exchange();
  for (const Bytes theirs : received) {
    std::transform(ours.begin(), ours.end(), theirs.begin(), ours.begin(), std::bit_xor<>());
  }
  bgv::Plaintext plaintext(degree);
  for (size_t i = 0; i < degree; ++i) plaintext[i] = share.at(i);
  return plaintext;
}

}  // namespace reprise::gmpfhe::ghs

// What the two servers do together, before any evaluation (Section 4.1): generate keys and pads
// that neither knows, and load their own bits as level-2 shares. Passively secure.
//
//   const EvaluationKey key = TwoParty(mesh, prg).generate_key(group, shape, 0);
#pragma once

#include "hss/scheme/keys.h"
#include "ot/transfers.h"

namespace reprise::hss {

class TwoParty {
 public:
  // Among ids 0 and 1 of the mesh. The mesh and the generator must outlive it. Runs the base OTs.
  TwoParty(net::Mesh& mesh, Prg& prg);

  EvaluationKey generate_key(const Group& group, const KeyShape& shape, size_t pads);

  // Figure 2, for the bits of server 1. Server 0 gives as many zeros.
  std::vector<MemoryShare> load_bits(const EvaluationKey& key, Bytes bits);

 private:
  std::vector<Integers> multiply_obliviously(size_t sender, const std::vector<Integers>& offers,
                                             Bytes choices, size_t length, size_t bits);
  Integers share_digits(const KeyParameters& parameters);
  Integers divide_across(const Group& group, const Integers& mine);
  std::vector<MemoryShare> share_pads(const EvaluationKey& key, size_t count);

  net::Mesh* mesh_;
  size_t id_;
  Prg* prg_;
  Prg coins_;
  ot::Transfers transfers_;
};

}  // namespace reprise::hss

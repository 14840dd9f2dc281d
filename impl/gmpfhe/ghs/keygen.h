// Lvld-GHS.KeyGen and Btstr-GHS.KeyGen of Section 5.2, inside the MPC. Sampling and the secret's
// square are interactive. The rest is the single-key library's own code, run on shares.
//
//   [b] = t [e] - a [s] + [message]      for each row; only b is opened
//
// It is passively secure against all parties but one.
//
//   const bgv::SecretKeys shares = share_secrets(mpc, chain, false);
//   generate_rows(mpc, shares, bgv::rows_of(request), install);
#pragma once

#include "gmpfhe/bgv/keys.h"
#include "gmpfhe/mpc/additive_mpc.h"

namespace reprise::gmpfhe::ghs {

// This party's shares.
bgv::SecretKeys share_secrets(AdditiveMpc& mpc, const bgv::Chain& chain, bool recryption);

// Opens each row to all parties, and calls on_row(row, b, a).
using OnRow = std::function<void(const bgv::KeyRow&, bgv::Polynomial, bgv::Polynomial)>;
void generate_rows(AdditiveMpc& mpc, const bgv::SecretKeys& shares,
                   std::span<const bgv::KeyRow> rows, const OnRow& on_row);

// The sums of all parties' shares, in one exchange.
std::vector<bgv::Polynomial> open_polynomials(AdditiveMpc& mpc,
                                              std::span<const bgv::Polynomial> shares);

// Rows share their rounds in batches. Larger ones take fewer rounds and more memory.
inline size_t rows_per_batch(const bgv::Chain& chain) { return (size_t{1} << 18) / chain.degree(); }

}  // namespace reprise::gmpfhe::ghs

// One batch of correlated OTs at 15 bits of traffic each, from the receiver: Roy, "SoftSpokenOT",
// with k = 8. Passively secure. It takes IKNP's base OTs, and gives the labels of correlated.h.
//
// The bits of the offset D are taken k at a time. For each such digit d, a punctured tree gives the
// receiver 2^k streams r_x, and the sender all but r_d. With
//
//   u = sum of r_x,    v_j = sum of x_j r_x,    w_j = sum of (x_j ^ d_j) r_x = v_j ^ d_j u,
//
// the sender can compute w, since r_d drops out, but not u. The first digit's u is the column c of
// choices. For the others the receiver sends u ^ c, which turns w_j into v_j ^ d_j c.
#pragma once

#include "core/buffer.h"
#include "ot/base_ot.h"
#include "ot/label.h"

namespace reprise::ot::soft_spoken {

size_t message_bytes(size_t count);

// Both give at least `count` labels. Base OT number j stands for bit j + 1 of the offset.
Buffer<Label> receive(std::span<const KeyPair> base, size_t count, Prg& prg, MutableBytes message);
Buffer<Label> send(Bytes choices, std::span<const Seed> base, size_t count, Isa isa, Bytes message);

}  // namespace reprise::ot::soft_spoken

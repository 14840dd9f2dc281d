// A random OT gives the sender m0 and m1, and the receiver a bit c and mc. The sender's correction
// m0 - m1 + y lets the receiver find m0 + cy. In the same round the receiver sends d = c ^ x, and
// xy is cy if d is 0, and y - cy otherwise.
#include "gmpfhe/mpc/cross_products.h"

#include <algorithm>

namespace reprise::gmpfhe {
namespace {

// The words of a range that go in one round.
struct Part {
  size_t first;
  size_t words;

  Part(WordRange range, size_t done, size_t step)
      : first(std::min(range.first + done, range.end)), words(std::min(step, range.end - first)) {}
};

// One round's work with one peer. OTs go word by word, and in a word from the highest bit down.
template <class Ring>
class Pass {
 public:
  using Element = typename Ring::Element;

  Pass(const Ring& ring, std::span<const Element> values, std::span<const Bits> multipliers,
       size_t step)
      : ring_(ring),
        values_(values),
        multipliers_(multipliers),
        sent_pads_(64 * step * width()),
        received_pads_(64 * step * width()),
        choices_(step * width()) {}

  ot::Transfers::Demand begin(net::Postbox& postbox, size_t peer, Part sent, Part received) {
    sent_ = sent;
    received_ = received;
    const auto size = [&](Part corrected, Part flipped) {
      return width() * (flipped.words * 8 + corrected.words * 64 * ring_.wire_bytes());
    };
    out_ = postbox.to(peer, size(sent, received)).data();
    in_ = postbox.from(peer, size(received, sent)).data();
    return {peer, 64 * sent.words * width(), 64 * received.words * width()};
  }

  void correct(size_t first, std::span<const ot::Label> zeros, std::span<const ot::Label> ones) {
    const Ring ring = ring_;
    const size_t bytes = ring.wire_bytes();
    uint8_t* correction = out_ + 8 * received_.words * width() + first * bytes;
    for (size_t at = 0; at < zeros.size(); at += 64) {
      const Element* y = &values_[64 * (sent_.first + (first + at) / 64 / width())];
      Element* pads = &sent_pads_[first + at];
      const ot::Label* zero = &zeros[at];
      const ot::Label* one = &ones[at];
      for (size_t i = 0; i < 64; ++i, correction += bytes) {
        const Element pad = ring.from_random(zero[i]);
        const Element difference = ring.add(ring.subtract(pad, ring.from_random(one[i])), y[i]);
        pads[i] = pad;
        std::memcpy(correction, &difference, sizeof difference);  // the next overwrites the excess
      }
    }
  }

  void flip(size_t first, std::span<const ot::Label> chosen, std::span<const uint64_t> choices) {
    const Ring ring = ring_;
    Element* pads = &received_pads_[first];
    for (size_t i = 0; i < chosen.size(); ++i) pads[i] = ring.from_random(chosen[i]);
    for (size_t i = 0, row = first / 64; i < choices.size(); ++i, ++row) {
      const Bits& wire = multipliers_[width() - 1 - row % width()];
      choices_[row] = choices[i];
      reinterpret_cast<uint64_t*>(out_)[row] =
          choices[i] ^ wire.words[received_.first + row / width()];
    }
  }

  void finish(std::span<Element> sums) const {
    const Ring ring = ring_;
    const auto* their_flips = reinterpret_cast<const uint64_t*>(in_);
    add_by_horner(sent_, sums, [&](size_t row) {
      const Element* y = &values_[64 * (sent_.first + row / width())];
      return [=, flips = their_flips[row], pads = &sent_pads_[64 * row]](size_t i) {
        return select(flips >> i, ring.subtract(0, pads[i]), ring.add(y[i], pads[i]));
      };
    });

    const size_t bytes = ring.wire_bytes();
    const Element on_wire = ~Element{0} >> 8 * (sizeof(Element) - bytes);
    add_by_horner(received_, sums, [&](size_t row) {
      const uint8_t* corrections = in_ + 8 * sent_.words * width() + 64 * row * bytes;
      const uint64_t flips = reinterpret_cast<const uint64_t*>(out_)[row];
      return [=, choices = choices_[row], pads = &received_pads_[64 * row]](size_t i) {
        Element correction;
        std::memcpy(&correction, corrections + i * bytes, sizeof correction);
        const Element share = ring.add(pads[i], select(choices >> i, 0, correction & on_wire));
        return select(flips >> i, share, ring.subtract(0, share));
      };
    });
  }

 private:
  size_t width() const { return multipliers_.size(); }

  static Element select(uint64_t lowest_bit, Element if_zero, Element if_one) {
    return if_zero ^ ((if_zero ^ if_one) & -static_cast<Element>(lowest_bit & 1));
  }

  // shares_in(row) gives a function from an instance of the word to its share.
  template <class SharesIn>
  void add_by_horner(Part part, std::span<Element> sums, SharesIn shares_in) const {
    const Ring ring = ring_;
    for (size_t word = 0; word < part.words; ++word) {
      std::array<Element, 64> totals{};
      for (size_t bit = 0; bit < width(); ++bit) {
        const auto share = shares_in(word * width() + bit);
        for (size_t i = 0; i < 64; ++i)
          totals[i] = ring.add(ring.add(totals[i], totals[i]), share(i));
      }
      Element* sum = &sums[64 * (part.first + word)];
      for (size_t i = 0; i < 64; ++i) sum[i] = ring.add(sum[i], totals[i]);
    }
  }

  Ring ring_;
  std::span<const Element> values_;
  std::span<const Bits> multipliers_;
  Buffer<Element> sent_pads_;
  Buffer<Element> received_pads_;
  Buffer<uint64_t> choices_;
  Part sent_{{}, 0, 0};
  Part received_{{}, 0, 0};
  uint8_t* out_ = nullptr;  // our flips, then our corrections
  const uint8_t* in_ = nullptr;
};

}  // namespace

template <class Ring>
void add_cross_products(AdditiveMpc& mpc, PartyRange group, const Ring& ring,
                        std::span<const Crossing> crossings,
                        std::span<const typename Ring::Element> values,
                        std::span<const Bits> multipliers, std::span<typename Ring::Element> sums) {
  if (crossings.empty()) return;
  size_t longest = 0;
  for (const Crossing& crossing : crossings) {
    for (const WordRange range : {crossing.sent, crossing.received}) {
      longest = std::max(longest, range.end - range.first);
    }
  }
  // Silent OT has only the corrections to send.
  const size_t bytes_per_ot =
      mpc.variant() == Variant::kBest ? sizeof(typename Ring::Element) : sizeof(ot::Label);
  const size_t ots = AdditiveMpc::kRoundBytes / bytes_per_ot / (group.size() - 1);
  const size_t step = std::min(divide_up(ots, 64 * multipliers.size()), longest);

  std::vector<Pass<Ring>> passes;
  while (passes.size() < crossings.size()) passes.emplace_back(ring, values, multipliers, step);
  std::vector<ot::Transfers::Demand> demands(crossings.size());
  for (size_t done = 0; done < longest; done += step) {
    for (size_t i = 0; i < crossings.size(); ++i) {
      const Crossing& crossing = crossings[i];
      demands[i] = passes[i].begin(mpc.postbox(), crossing.peer, {crossing.sent, done, step},
                                   {crossing.received, done, step});
    }
    mpc.transfers().run(
        demands,
        [&](size_t i, size_t first, auto zeros, auto ones) {
          passes[i].correct(first, zeros, ones);
        },
        [&](size_t i, size_t first, auto chosen, auto bits) {
          passes[i].flip(first, chosen, bits);
        });
    mpc.postbox().exchange();
    for (const Pass<Ring>& pass : passes) pass.finish(sums);
  }
}

template void add_cross_products(AdditiveMpc&, PartyRange, const Modulus&,
                                 std::span<const Crossing>, std::span<const uint64_t>,
                                 std::span<const Bits>, std::span<uint64_t>);
template void add_cross_products(AdditiveMpc&, PartyRange, const MaskRing&,
                                 std::span<const Crossing>, std::span<const Wide>,
                                 std::span<const Bits>, std::span<Wide>);

}  // namespace reprise::gmpfhe

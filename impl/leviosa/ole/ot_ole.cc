#include "leviosa/ole/ot_ole.h"

#include <algorithm>

#include "core/error.h"
#include "leviosa/ole/extension.h"
#include "ot/hash.h"

namespace reprise::leviosa {
namespace {

namespace ristretto = ot::ristretto;
using ristretto::Point;
using ristretto::Scalar;

constexpr size_t kColumns = ot::kIknpColumns;

Point point_at(Bytes message, size_t index) {
  Point point;
  std::copy_n(&message[index * sizeof point], sizeof point, point.begin());
  return point;
}

// The OLE's sender is the one who chooses in the base OTs.
struct BaseChoices {
  BaseChoices(const Seed& seed, Isa isa) {
    Prg coins(seed, isa);
    coins.fill(bits);
    for (uint8_t& bit : bits) bit &= 1;
    for (Scalar& secret : secrets) secret = ristretto::random_scalar(coins);
  }

  Buffer<uint8_t> bits{kColumns};
  Buffer<Scalar> secrets{kColumns};
};

class OtOle final : public PassiveOle {
 public:
  OtOle(const Field& field, const Seed& public_seed)
      : field_(field),
        sum_of_keys_(ristretto::hash_to_point(public_seed)),
        hash_(public_seed, field.isa()) {}

  size_t largest_batch() const override { return 8192; }

  Sizes message_bytes(size_t count) const override {
    return {kColumns * sizeof(Point), sizeof(Point) + matrix_bytes(count * field_.bits()),
            field_.packed_bytes(count * (field_.bits() + 1))};
  }

  // The first public key of each pair. The sender knows the logarithm of the chosen one.
  void invite(const Seed& sender_coins, MutableBytes out) override {
    const BaseChoices choices(sender_coins, field_.isa());
    for (size_t k = 0; k < kColumns; ++k) {
      const Point known = ristretto::times_generator(choices.secrets[k]);
      const Point first =
          ristretto::select(choices.bits[k], known, ristretto::subtract(sum_of_keys_, known));
      std::copy(first.begin(), first.end(), &out[k * sizeof first]);
    }
  }

  void request(const Seed& receiver_coins, ConstVector x, Bytes invitation,
               MutableBytes out) override {
    choose(receiver_coins, x, invitation, out);
  }

  // For bit i the receiver gets pad + bit * 2^i * a. The last correction turns the pads' sum into
  // b.
  void reply(const Seed& sender_coins, ConstVector a, ConstVector b, Bytes request,
             MutableBytes out) override {
    const BaseChoices choices(sender_coins, field_.isa());
    const Point offer = point_at(request, 0);
    const Buffer<Seed> keys(kColumns);
    for (size_t k = 0; k < kColumns; ++k) {
      keys[k] =
          ot::derive_key(k, offer, sum_of_keys_, ristretto::multiply(choices.secrets[k], offer));
    }
    ot::MatrixSender matrix(choices.bits, keys, field_.isa());
    const size_t bits = field_.bits();
    const auto zeros = extend_as_sender(matrix, a.size() * bits, request.subspan(sizeof offer));
    const Buffer<ot::Label> ones(zeros.size());
    in_hash_batches(request, zeros, [&](size_t first, std::span<ot::Label> rows) {
      hash_.apply(rows, &ones[first], matrix.secret() | ot::kLowestBit);
      hash_.apply(rows, rows.data());
    });

    std::vector<Element> corrections;
    for (size_t j = 0; j < a.size(); ++j) {
      Element multiple = a[j];
      Element rest = b[j];
      for (size_t i = j * bits; i < (j + 1) * bits; ++i) {
        const Element pad = element_of(zeros[i]);
        corrections.push_back(field_.subtract(field_.add(pad, multiple), element_of(ones[i])));
        rest = field_.subtract(rest, pad);
        multiple = field_.add(multiple, multiple);
      }
      corrections.push_back(rest);
    }
    field_.pack(corrections, out);
  }

  void finish(const Seed& receiver_coins, ConstVector x, Bytes invitation, Bytes reply,
              Vector out) override {
    const size_t bits = field_.bits();
    std::vector<Element> corrections(x.size() * (bits + 1));
    if (!field_.unpack(reply, corrections)) {
      fail(Fault::kProtocol, "the peer sent a correction outside the field");
    }
    std::vector<uint8_t> request(message_bytes(x.size()).request);
    const Buffer<ot::Label> chosen = choose(receiver_coins, x, invitation, request);
    in_hash_batches(request, chosen,
                    [&](size_t, std::span<ot::Label> rows) { hash_.apply(rows, rows.data()); });
    for (size_t j = 0; j < x.size(); ++j) {
      const Element* correction = &corrections[j * (bits + 1)];
      Wide sum = correction[bits];
      for (size_t i = 0; i < bits; ++i) {
        sum += Wide{element_of(chosen[j * bits + i])} + (correction[i] & -(x[j] >> i & 1));
      }
      out[j] = field_.reduce(sum);
    }
  }

 private:
  Element element_of(ot::Label label) const { return field_.reduce(std::bit_cast<Wide>(label)); }

  // A request starts with a fresh point, which keeps its tweaks apart from those of other requests.
  template <class Visit>
  void in_hash_batches(Bytes request, std::span<ot::Label> rows, Visit visit) {
    uint64_t stream = 0;
    std::memcpy(&stream, request.data(), sizeof stream);
    for (size_t first = 0; first < rows.size(); first += ot::Hash::kBatch) {
      hash_.start_batch(stream, first / ot::Hash::kBatch);
      visit(first, rows.subspan(first, std::min(ot::Hash::kBatch, rows.size() - first)));
    }
  }

  // Writes the request, and returns the receiver's rows.
  Buffer<ot::Label> choose(const Seed& seed, ConstVector x, Bytes invitation, MutableBytes out) {
    Prg coins(seed, field_.isa());
    const Scalar secret = ristretto::random_scalar(coins);
    const Point offer = ristretto::times_generator(secret);
    const Point sum = ristretto::multiply(secret, sum_of_keys_);
    const Buffer<ot::KeyPair> keys(kColumns);
    for (size_t k = 0; k < kColumns; ++k) {
      const Point first = ristretto::multiply(secret, point_at(invitation, k));
      keys[k] = {ot::derive_key(k, offer, sum_of_keys_, first),
                 ot::derive_key(k, offer, sum_of_keys_, ristretto::subtract(sum, first))};
    }
    const size_t bits = field_.bits();
    const Buffer<uint8_t> choices(x.size() * bits);
    for (size_t i = 0; i < choices.size(); ++i) choices[i] = x[i / bits] >> i % bits & 1;
    std::copy(offer.begin(), offer.end(), out.begin());
    return extend_as_receiver(keys, choices, field_.isa(), out.subspan(sizeof offer));
  }

  Field field_;
  Point sum_of_keys_;
  ot::Hash hash_;
};

}  // namespace

std::unique_ptr<PassiveOle> make_ot_ole(const Field& field, const Seed& public_seed) {
  return std::make_unique<OtOle>(field, public_seed);
}

}  // namespace reprise::leviosa

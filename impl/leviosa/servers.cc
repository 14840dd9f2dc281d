#include "leviosa/servers.h"

namespace reprise::leviosa {
namespace {

// Two rows that travel as one.
struct RowPair {
  explicit RowPair(size_t count) : both(2 * count) {}

  Buffer<Element> both;
  Vector first = both.first(both.size() / 2);
  Vector second = both.subspan(first.size(), first.size());
};

}  // namespace

Vector WordStore::add() {
  if ((words_.size() + 1) * size_ > storage_.size()) throw std::logic_error("too many words");
  return words_.emplace_back(storage_.subspan(words_.size() * size_, size_));
}

void Servers::Table::resize(size_t servers, size_t row_bytes) {
  servers_ = servers;
  row_bytes_ = row_bytes;
  storage_.ensure(servers * row_bytes);
}

Servers::Servers(Party& party, const Watchlist& watchlist, RandomOles& oles)
    : party_(party),
      watchlist_(watchlist),
      oles_(oles),
      field_(party.field()),
      length_(party.parameters().length),
      watched_(party.parameters().watched),
      expander_(field_) {}

// A table that grows is briefly there twice. The 512 are for the code and the watchlist.
size_t Servers::memory_bytes(const Field& field, const CodeParameters& parameters,
                             size_t elements) {
  return parameters.length * (3 * field.packed_bytes(elements) + 512) +
         8 * Rows::kTile * elements * sizeof(Element);
}

void Servers::prepare(size_t outgoing_elements, size_t incoming_elements) {
  outgoing_.resize(length_, field_.packed_bytes(outgoing_elements));
  incoming_.resize(length_, field_.packed_bytes(incoming_elements));
}

void Servers::take_oles(size_t count) {
  position_ = oles_.take(count);
  expanded_ = Buffer<Element>(count);
}

// Valid until the next call.
ConstVector Servers::expand(const Seed& seed, Stream stream) {
  expander_.elements(seed, stream, position_, expanded_);
  return expanded_;
}

// out = values - the stream
void Servers::mask(Vector out, ConstVector values, const Seed& seed, Stream stream) {
  std::copy(values.begin(), values.end(), out.begin());
  field_.subtract(out, expand(seed, stream));
}

// expect(i, seed) is the row that the peer owed for the i-th watched server, given its seed.
template <class Expect>
void Servers::watch(size_t elements, Expect expect) {
  const Buffer<uint8_t> packed(field_.packed_bytes(elements));
  bool passed = true;
  for (size_t i = 0; i < watched_; ++i) {
    field_.pack(expect(i, watchlist_.peer_seeds[i]), packed);
    passed &= same_bytes(packed, incoming_.row(watchlist_.watched[i]));
  }
  party_.require(Check::kWatchlist, passed);
}

void Servers::deal(Who dealers, BlockKind purpose, ConstVector block, Degree degree, Vector word) {
  const bool deals = includes(dealers, party_.id());
  std::fill(word.begin() + static_cast<ptrdiff_t>(deals ? length_ : 0), word.end(), 0);
  if (deals) {
    party_.encode(purpose, block, degree, word.first(length_));
    own_dealt_.push_back(word);
  }
  if (includes(dealers, party_.peer())) peer_dealt_.push_back(word);
}

void Servers::deliver() {
  prepare(own_dealt_.size(), peer_dealt_.size());
  Rows shares = shares_of(own_dealt_);
  for (size_t j = 0; j < length_ && !own_dealt_.empty(); ++j) {
    field_.pack(shares.read(j), outgoing_.row(j));
    expander_.xor_into(watchlist_.seeds[j], Stream::kPad, own_pad_blocks_, outgoing_.row(j));
  }
  party_.exchange(Flight::kPaddedEntries, outgoing_.all(), incoming_.all());

  Rows shadows = shadows_of(peer_dealt_);
  const Buffer<Element> entries(peer_dealt_.size());
  bool in_field = true;
  for (size_t i = 0; i < watched_ && !peer_dealt_.empty(); ++i) {
    const MutableBytes row = incoming_.row(watchlist_.watched[i]);
    expander_.xor_into(watchlist_.peer_seeds[i], Stream::kPad, peer_pad_blocks_, row);
    in_field &= field_.unpack(row, entries);
    shadows.write(i, entries);
  }
  party_.require(Check::kWatchlist, in_field);

  own_pad_blocks_ += divide_up(outgoing_.row(0).size(), sizeof(Block));
  peer_pad_blocks_ += divide_up(incoming_.row(0).size(), sizeof(Block));
  own_dealt_.clear();
  peer_dealt_.clear();
}

// A party with shares a and b sends f = a - slope and delta = b - point. Given the peer's f' and
// delta', its share is a b + (slope delta' - intercept) + (f' b + result).
void Servers::multiply(Words left, Words right, Words products) {
  const size_t count = products.size();
  take_oles(count);
  prepare(2 * count, 2 * count);
  const RowPair differences(count);
  const auto differences_of = [&](Rows& a, Rows& b, size_t row, const Seed& seed) {
    mask(differences.first, a.read(row), seed, Stream::kSlope);
    mask(differences.second, b.read(row), seed, Stream::kPoint);
    return ConstVector(differences.both);
  };

  Rows a = shares_of(left);
  Rows b = shares_of(right);
  for (size_t j = 0; j < length_; ++j) {
    field_.pack(differences_of(a, b, j, watchlist_.seeds[j]), outgoing_.row(j));
  }
  party_.exchange(Flight::kDifferences, outgoing_.all(), incoming_.all());
  Rows peer_a = shadows_of(left);
  Rows peer_b = shadows_of(right);
  watch(2 * count,
        [&](size_t i, const Seed& seed) { return differences_of(peer_a, peer_b, i, seed); });

  Rows c = shares_of(products);
  const Buffer<Element> share(count);
  for (size_t j = 0; j < length_; ++j) {
    const Seed& seed = watchlist_.seeds[j];
    party_.unpack(incoming_.row(j), differences.both);
    mask(share, oles_.results(j, position_, count), seed, Stream::kIntercept);
    field_.add_product(share, expand(seed, Stream::kSlope), differences.second);
    field_.add(differences.first, a.read(j));
    field_.add_product(share, differences.first, b.read(j));
    c.write(j, share);
  }

  // At a watched server every message was right, so the peer's share is the rest of the product.
  for (size_t gate = 0; gate < count; ++gate) {
    for (size_t i = 0; i < watched_; ++i) {
      const size_t j = watchlist_.watched[i];
      const auto value = [&](Vector word) { return field_.add(word[j], word[length_ + i]); };
      products[gate][length_ + i] = field_.subtract(
          field_.multiply(value(left[gate]), value(right[gate])), products[gate][j]);
    }
  }
}

// The receiver sends delta = X - point. The sender answers with f = A - slope and
// h = slope delta + B - intercept, and then A X + B is f X + h + result.
void Servers::evaluate(Words slopes, Words intercepts, Words points) {
  take_oles(points.size());
  party_.id() == 0 ? evaluate_as_sender(slopes, intercepts, points)
                   : evaluate_as_receiver(slopes, intercepts, points);
}

void Servers::evaluate_as_sender(Words slopes, Words intercepts, Words points) {
  const size_t count = points.size();
  prepare(2 * count, count);
  party_.exchange(Flight::kDifferences, {}, incoming_.all());
  const Buffer<Element> delta(count);
  Rows peer_x = shadows_of(points);
  watch(count, [&](size_t i, const Seed& seed) {
    mask(delta, peer_x.read(i), seed, Stream::kPoint);
    return ConstVector(delta);
  });

  Rows a = shares_of(slopes);
  Rows b = shares_of(intercepts);
  const RowPair answer(count);
  for (size_t j = 0; j < length_; ++j) {
    party_.unpack(incoming_.row(j), delta);
    write_answer(a.read(j), b.read(j), delta, watchlist_.seeds[j], answer.both);
    field_.pack(answer.both, outgoing_.row(j));
  }
  party_.exchange(Flight::kAnswers, outgoing_.all(), {});
}

void Servers::evaluate_as_receiver(Words slopes, Words intercepts, Words points) {
  const size_t count = points.size();
  prepare(count, 2 * count);
  const Buffer<Element> delta(count);
  Rows x = shares_of(points);
  for (size_t j = 0; j < length_; ++j) {
    mask(delta, x.read(j), watchlist_.seeds[j], Stream::kPoint);
    field_.pack(delta, outgoing_.row(j));
  }
  party_.exchange(Flight::kDifferences, outgoing_.all(), {});
  party_.exchange(Flight::kAnswers, {}, incoming_.all());

  Rows peer_a = shadows_of(slopes);
  Rows peer_b = shadows_of(intercepts);
  const RowPair answer(count);
  watch(2 * count, [&](size_t i, const Seed& seed) {
    party_.unpack(outgoing_.row(watchlist_.watched[i]), delta);
    write_answer(peer_a.read(i), peer_b.read(i), delta, seed, answer.both);
    return ConstVector(answer.both);
  });

  Rows y = shares_of(points);
  for (size_t j = 0; j < length_; ++j) {
    party_.unpack(incoming_.row(j), answer.both);
    field_.add_product(answer.second, answer.first, x.read(j));
    field_.add(answer.second, oles_.results(j, position_, count));
    y.write(j, answer.second);
  }
}

// f, and then h.
void Servers::write_answer(ConstVector a, ConstVector b, ConstVector delta, const Seed& seed,
                           Vector out) {
  const Vector h = out.subspan(a.size());
  mask(h, b, seed, Stream::kIntercept);
  const ConstVector slope = expand(seed, Stream::kSlope);
  field_.add_product(h, slope, delta);
  std::copy(a.begin(), a.end(), out.begin());
  field_.subtract(out.first(a.size()), slope);
}

// No stream is involved, so here the rows of the flight are words.
void Servers::open(Flight flight, Who recipients, Words words) {
  const size_t sent = includes(recipients, party_.peer()) ? words.size() : 0;
  const size_t received = includes(recipients, party_.id()) ? words.size() : 0;
  outgoing_.resize(sent, field_.packed_bytes(length_));
  incoming_.resize(received, field_.packed_bytes(length_));
  for (size_t row = 0; row < sent; ++row) {
    field_.pack(words[row].first(length_), outgoing_.row(row));
  }
  party_.exchange(flight, outgoing_.all(), incoming_.all());

  const Buffer<Element> shares(length_);
  Element differences = 0;
  for (size_t row = 0; row < received; ++row) {
    party_.unpack(incoming_.row(row), shares);
    for (size_t i = 0; i < watched_; ++i) {
      differences |= shares[watchlist_.watched[i]] ^ words[row][length_ + i];
    }
    field_.add(words[row].first(length_), shares);
  }
  party_.require(Check::kWatchlist, differences == 0);
}

void Servers::encode_public(ConstVector block, Vector word) {
  party_.code().encode_public(block, word.first(length_));
  for (size_t i = 0; i < watched_; ++i) word[length_ + i] = word[watchlist_.watched[i]];
}

}  // namespace reprise::leviosa

#include "hss/scheme/server.h"

#include "core/binary.h"

namespace reprise::hss {
namespace {

std::array<Integer, 2> bounds_for(const KeyParameters& parameters, int64_t largest_factor) {
  return {largest_factor, parameters.largest_key() * largest_factor};
}

Encryption one_minus(const PublicKey& key, const Encryption& x) {
  const auto quotients = [&](Integers one, const Integers& elements) {
    one.resize(elements.size());
    return key.parameters.group().divide(one, elements);
  };
  return {quotients(key.one.firsts, x.firsts), quotients(key.one.seconds, x.seconds)};
}

}  // namespace

bool have_common_step(const Flags& a, const Flags& b) {
  return std::any_of(a.begin(), a.end(),
                     [&](uint32_t step) { return std::binary_search(b.begin(), b.end(), step); });
}

Multiplicand::Multiplicand(const KeyParameters& parameters, Use use, size_t margin)
    : use_(use),
      bounds_(bounds_for(parameters, use.largest_factor)),
      exponent_bits_{bit_length(bounds_[0]) + margin, bit_length(bounds_[1]) + margin} {}

Multiplicand::Multiplicand(const PublicKey& key, const Encryption& x, Use use, size_t margin,
                           size_t window, Isa isa)
    : Multiplicand(key.parameters, use, margin) {
  const Encryption encryption = use.flipped ? one_minus(key, x) : x;
  const Group& group = key.parameters.group();
  const size_t keys = key.parameters.keys();
  add_table(group, {encryption.seconds[0]}, {encryption.firsts[0]}, window, isa);
  for (size_t first = 1; first <= keys && !use.terminal_only; ++first) {
    Integers seconds;
    Integers firsts;
    for (size_t row = first; row < encryption.rows(); row += keys) {
      seconds.push_back(encryption.seconds[row]);
      firsts.push_back(encryption.firsts[row / keys]);
    }
    add_table(group, std::move(seconds), std::move(firsts), window, isa);
  }
}

Multiplicand::Multiplicand(const PublicKey& key, std::span<const Encryption> bits, size_t margin,
                           size_t window, Isa isa)
    : Multiplicand(key.parameters, Use{}, margin) {
  Integers seconds;
  Integers firsts;
  for (const Encryption& bit : bits) {
    seconds.push_back(bit.seconds[0]);
    firsts.push_back(bit.firsts[0]);
  }
  add_table(key.parameters.group(), std::move(seconds), std::move(firsts), window, isa);
}

void Multiplicand::add_table(const Group& group, Integers seconds, Integers firsts, size_t window,
                             Isa isa) {
  const std::vector<FixedBases::Column> columns = {{std::move(seconds), exponent_bits_[0]},
                                                   {std::move(firsts), exponent_bits_[1]}};
  tables_.emplace_back(group, columns, window, isa);
}

size_t Multiplicand::bytes_for(const KeyParameters& parameters, size_t rows, int64_t largest_factor,
                               size_t margin, size_t window) {
  constexpr size_t kMostIdleLanes = 5;
  size_t entries = 0;
  for (const Integer& bound : bounds_for(parameters, largest_factor)) {
    entries += FixedBases::entries(bit_length(bound) + margin, window);
  }
  const size_t lanes = rows == 1 ? 1 : rows + kMostIdleLanes * parameters.keys();
  return lanes * entries * 8 * parameters.group().words();
}

size_t Multiplicand::bytes() const {
  size_t total = 0;
  for (const FixedBases& table : tables_) total += table.bytes();
  return total;
}

std::string nonce_of(std::initializer_list<uint64_t> numbers, Bytes context) {
  BinaryWriter nonce;
  nonce.put_bytes(bytes_of(numbers));
  nonce.put_bytes(context);
  return nonce.data();
}

Server::Server(const EvaluationKey& key, size_t pattern, Bytes nonce, Isa isa)
    : key_(&key),
      parameters_(&key.public_key.parameters),
      converter_{&parameters_->group(), key.server, pattern, isa},
      coins_(derive_stream(key.common_key, nonce, isa)) {}

void Server::note(bool flagged) {
  if (flagged) flags_.push_back(step_);
  ++step_;
}

// The shares' low bits differ by the same small value, unless a multiple of 2^bits lies between
// them. The common offset makes that unlikely, and also gives each conversion a fresh element.
Integer Server::exponent_of(const Integer& share, const Integer& bound, size_t bits) {
  Integer exponent = low_bits(share + random_bits(coins_, bits), bits);
  note(exponent < bound || bit_length(exponent + bound) > bits);
  return exponent;
}

// Row m gives second^<y> * first^<-y key>, a multiplicative share of y times its message.
Integers Server::pair(const Multiplicand& x, const MemoryShare& y, bool terminal) {
  const size_t keys = parameters_->keys();
  const Integer value = exponent_of(y.value, x.bounds_[0], x.exponent_bits_[0]);
  std::vector<std::array<Integer, 2>> exponents;
  exponents.reserve(keys);
  for (size_t key = 0; key < (terminal ? 1 : keys); ++key) {
    exponents.push_back({value, exponent_of(-y.keyed.at(key), x.bounds_[1], x.exponent_bits_[1])});
  }
  Integers elements = x.tables_[0].powers(exponents[0]);
  if (terminal) return elements;

  elements.resize(parameters_->rows());
  for (size_t first = 1; first <= keys; ++first) {
    Integers powers = x.tables_.at(first).powers(exponents[first % keys]);
    for (size_t i = 0; i < powers.size(); ++i) elements[first + i * keys] = std::move(powers[i]);
  }
  return elements;
}

MemoryShare Server::convert(const Integers& elements, Range first, Range others, uint64_t modulus) {
  const auto share_of = [&](const Integer& element, Range payload) {
    const Converted converted = converter_.convert(element, payload, modulus);
    note(converted.flagged);
    return converted.share;
  };
  MemoryShare share{share_of(elements[0], first), {}};
  if (elements.size() == 1) return share;
  // <z c> = sum of B^(i-1) <z c_i>
  Integers digits(parameters_->digits());
  for (size_t i = 0; i < digits.size(); ++i) digits[i] = share_of(elements[i + 1], others);
  share.keyed = parameters_->keys_from(digits);
  return share;
}

// Mult (Section 3.2): Pair, and then Convert.
MemoryShare Server::multiply(const Multiplicand& x, const MemoryShare& y, Range range,
                             Purpose purpose) {
  const Range product = x.use().range * range;
  const Range digit = {0, parameters_->shape().base - 1};
  return convert(pair(x, y, purpose.terminal), product, product * digit, purpose.modulus);
}

// Each flip is undone by the identity (1 - u) v = v - u v, after the digits are recombined.
MemoryShare Server::multiply_randomised(const Multiplicand& x, const MemoryShare& x_share,
                                        const MemoryShare& y, Purpose purpose) {
  const bool flip_y = toss();
  const MemoryShare factor = flip_y ? key_->one - y : y;
  MemoryShare product = multiply(x, factor, kBit, purpose);
  if (x.use().flipped) product = factor - product;
  return flip_y ? x_share - product : product;
}

// For a row with the bit u, MPair's payload u (y ^ b) + (1 - u) b is u y (1 - 2b) + b. That takes
// one pairing instead of two.
MemoryShare Server::multiply_masked(const Multiplicand& x, const MemoryShare& y,
                                    const MemoryShare& pad, Purpose purpose) {
  const Group& group = parameters_->group();
  const Integer mask = group.generator_to(exponent_of(pad.value, 1, x.exponent_bits_[0]));
  Integers elements = pair(x, y, purpose.terminal);
  for (Integer& element : elements) element = group.multiply(element, mask);
  const MemoryShare masks{pad.value,
                          parameters_->keys_from(Integers(parameters_->digits(), pad.value))};
  return convert(elements, kBit, kBit, purpose.modulus) - masks;
}

std::vector<Converted> Server::multiply_each(const Multiplicand& bits, const MemoryShare& y,
                                             uint64_t modulus) {
  const Integers elements = pair(bits, y, true);
  const bool cut_flagged = !take_flags().empty();
  std::vector<Converted> products;
  for (const Integer& element : elements) {
    products.push_back(converter_.convert(element, kBit, modulus));
    products.back().flagged |= cut_flagged;
  }
  return products;
}

// Pair gives a share of K^y. A common random factor hides all but the quotient of the two.
Integer Server::disclose(const Multiplicand& large, const MemoryShare& y) {
  const Group& group = parameters_->group();
  const Integer element = pair(large, y, true)[0];
  return group.multiply(element, group.random_element(coins_));
}

// Server 0 gives <y>_0 + r and server 1 gives -(<y>_1 + r), for a common r.
uint64_t Server::output(const Integer& share, uint64_t modulus) {
  const Integer masked = share + random_below(coins_, modulus);
  return residue(key_->server == 0 ? masked : -masked, modulus);
}

}  // namespace reprise::hss

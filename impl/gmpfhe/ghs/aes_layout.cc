#include "gmpfhe/ghs/aes_layout.h"

#include <map>

#include "core/error.h"

namespace reprise::gmpfhe::ghs {
namespace {

using bgv::Slot;

const bgv::Cyclotomic& with_aes_field(const bgv::Cyclotomic& ring) {
  if (ring.order_of_two() % 8 != 0) {
    fail(Fault::kUsage, "the slots of m = {} are GF(2^{}), which cannot hold AES's field GF(2^8)",
         ring.m(), ring.order_of_two());
  }
  return ring;  // NOLINT(bugprone-return-const-ref-from-parameter): it is a member.
}

bgv::Dimension dimension_for_blocks(const bgv::Slots& slots) {
  for (const bool wraps : {true, false}) {
    for (const bgv::Dimension& dimension : slots.dimensions()) {
      if (dimension.size % AesLayout::kBytes == 0 && dimension.wraps == wraps) return dimension;
    }
  }
  fail(Fault::kUsage,
       "no dimension of the {} slots of m = {} holds a whole number of 16-byte blocks",
       slots.size(), slots.ring().m());
}

// The powers of a root of x^8 + x^4 + x^3 + x + 1.
std::vector<Slot> polynomial_basis(const bgv::GaloisRing& field) {
  const Slot generator = field.root_of_unity(255);
  for (Slot root = generator;; root = field.multiply(root, generator)) {
    std::vector<Slot> x = {bgv::kOne};
    while (x.size() < 8) x.push_back(field.multiply(x.back(), root) % 2);
    if (field.multiply(x[7], root) % 2 == (x[4] + x[3] + x[1] + x[0]) % 2) return x;
  }
}

// For each conjugate of X over GF(2^8), Lagrange's polynomial that is 1 there and 0 at the others.
std::vector<std::vector<Slot>> lagrange_basis(const bgv::GaloisRing& field) {
  std::vector<Slot> points = {Slot{{0, 1}}};
  while (points.size() < field.degree() / 8) points.push_back(field.power(points.back(), 256) % 2);
  std::vector<std::vector<Slot>> basis;
  for (const Slot& one : points) {
    std::vector<Slot>& polynomial = basis.emplace_back(points.size());
    polynomial[0] = bgv::kOne;
    for (const Slot& zero : points) {
      if (zero == one) continue;
      const Slot scale = field.inverse(one - zero);
      for (size_t i = polynomial.size(); i-- > 0;) {
        const Slot shifted = i == 0 ? Slot{} : polynomial[i - 1];
        polynomial[i] = field.multiply(shifted - field.multiply(polynomial[i], zero), scale) % 2;
      }
    }
  }
  return basis;
}

}  // namespace

AesLayout::AesLayout(int64_t m)
    : ring_(m),
      slots_(with_aes_field(ring_)),
      dimension_(dimension_for_blocks(slots_)),
      bits_(polynomial_basis(slots_.field())),
      separating_(lagrange_basis(slots_.field())) {
  for (size_t slot = 0; slot < slots_.size(); ++slot) {
    if (dimension_.coordinate(slot) < dimension_.size / kBytes) first_slots_.push_back(slot);
  }
}

bgv::Automorphism AesLayout::moving(int64_t offset) const {
  return ring_.power(dimension_.generator, offset * static_cast<int64_t>(dimension_.size / kBytes));
}

size_t AesLayout::slot_of(size_t block, size_t byte) const {
  return first_slots_.at(block) + byte * (dimension_.size / kBytes) * dimension_.stride;
}

Slot AesLayout::embed(uint8_t byte) const {
  Slot slot;
  for (size_t bit = 0; bit < bits_.size(); ++bit) slot.add(bits_[bit], byte >> bit & 1);
  return slot % 2;
}

std::vector<Slot> AesLayout::spread(std::span<const Block> blocks) const {
  std::vector<Slot> slots(slots_.size());
  for (size_t block = 0; block < blocks.size(); ++block) {
    for (size_t i = 0; i < kBytes; ++i) slots[slot_of(block, i)] = embed(blocks[block][i]);
  }
  return slots;
}

std::vector<Block> AesLayout::gather(const std::vector<Slot>& slots, size_t lane) const {
  std::map<decltype(Slot::terms), uint8_t> bytes;
  for (int byte = 0; byte < 256; ++byte) bytes[embed(byte).terms] = byte;
  const bgv::GaloisRing& field = slots_.field();
  std::vector<Block> result(blocks());
  for (size_t block = 0; block < result.size(); ++block) {
    for (size_t i = 0; i < kBytes; ++i) {
      Slot conjugate = slots[slot_of(block, i)];
      Slot byte;
      for (size_t f = 0; f < lanes(); ++f) {
        if (f > 0) conjugate = field.power(conjugate, 256);
        byte.add(field.multiply(conjugate, separating(lane, f)));
      }
      result[block][i] = bytes.at((byte % 2).terms);
    }
  }
  return result;
}

}  // namespace reprise::gmpfhe::ghs

// A WordField whose prime is a constant, as a type with operators: for protocols that are written
// once for this and for the fields of field256.h.
//
// An element is WordField's word, so a linear map such as the NTT takes it as it is. A sum of
// products is reduced once. Nothing branches on an element.
#pragma once

#include <cstring>

#include "core/random.h"
#include "math/word_field.h"

namespace reprise::math {

template <uint64_t Prime>
class FixedField {
 public:
  static constexpr uint64_t kPrime = Prime;
  static constexpr size_t kBytes = divide_up(std::bit_width(Prime), 8);

  // Of up to kMostTerms products.
  class Sum {
   public:
    static constexpr size_t kMostTerms = 256;
    static_assert(Prime <= UINT64_MAX / kMostTerms);

    void add(FixedField a, FixedField b) { total_ += Wide{a.word_} * b.word_; }
    FixedField total() const { return FixedField(kField.reduce(total_)); }

   private:
    Wide total_ = 0;
  };

  FixedField() = default;
  static FixedField of(uint64_t integer) { return FixedField(kField.from_integer(integer)); }
  uint64_t low_word() const { return kField.to_integer(word_); }

  FixedField operator+(FixedField b) const { return FixedField(kField.add(word_, b.word_)); }
  FixedField operator-(FixedField b) const { return FixedField(kField.subtract(word_, b.word_)); }
  FixedField operator-() const { return FixedField() - *this; }
  FixedField operator*(FixedField b) const { return FixedField(kField.multiply(word_, b.word_)); }
  friend bool operator==(FixedField a, FixedField b) = default;
  FixedField inverse() const { return FixedField(kField.inverse(word_)); }  // zero gives zero

  // The integer, in kBytes little-endian bytes. Any bytes decode to some element.
  void encode(uint8_t* out) const {
    const uint64_t integer = low_word();
    std::memcpy(out, &integer, kBytes);
  }
  static FixedField decode(const uint8_t* in) {
    // Two overlapping loads: a copy of seven bytes would go through memory.
    static_assert(kBytes >= 4);
    uint32_t low = 0;
    uint32_t high = 0;
    std::memcpy(&low, in, sizeof low);
    std::memcpy(&high, in + kBytes - 4, sizeof high);
    return of(low | uint64_t{high} << 8 * (kBytes - 4));
  }

  // Exactly uniform. Only words beyond the last whole multiple of the prime are drawn again.
  static void sample(Prg& prg, std::span<FixedField> out) {
    while (!out.empty()) {
      prg.fill(mutable_bytes_of(out));
      size_t kept = 0;
      for (const FixedField drawn : out) {
        out[kept].word_ = kField.reduce(drawn.word_);
        kept += static_cast<size_t>(drawn.word_ < UINT64_MAX / kPrime * kPrime);
      }
      out = out.subspan(kept);
    }
  }

 private:
  static constexpr WordField kField{Prime};

  explicit FixedField(uint64_t word) : word_(word) {}

  uint64_t word_ = 0;
};

}  // namespace reprise::math

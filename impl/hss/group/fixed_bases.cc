#include "hss/group/fixed_bases.h"

namespace reprise::hss {
namespace {

uint64_t word_of(const Integer& value, size_t index) {
  return mpz_getlimbn(value.get_mpz_t(), static_cast<mp_size_t>(index));
}

size_t digit_of(const Integer& value, size_t first_bit, size_t bits) {
  const size_t word = first_bit / 64;
  const __uint128_t two = __uint128_t{word_of(value, word + 1)} << 64 | word_of(value, word);
  return static_cast<size_t>(two >> first_bit % 64) & ((size_t{1} << bits) - 1);
}

Integer element_in_lane(const Group& group, const uint64_t* lane, size_t lanes) {
  Integer element;
  const auto size = static_cast<mp_size_t>(group.words());
  uint64_t* words = mpz_limbs_write(element.get_mpz_t(), size);
  for (size_t w = 0; w < group.words(); ++w) words[w] = lane[w * lanes];
  mpz_limbs_finish(element.get_mpz_t(), size);
  if (element >= group.prime()) element -= group.prime();
  return element;
}

}  // namespace

FixedBases::FixedBases(const Group& group, const std::vector<Column>& columns, size_t window,
                       Isa isa)
    : group_(&group), rows_(columns.front().bases.size()), window_(window) {
  size_t entries_per_row = 0;
  for (const Column& column : columns) {
    exponent_bits_.push_back(column.exponent_bits);
    entries_per_row += entries(column.exponent_bits, window);
  }
  const math::ProductKernel wide = math::product_kernel(group.modulus(), isa);
  for (size_t first = 0; first < rows_; first += strips_.back().rows) {
    const math::ProductKernel kernel =
        rows_ - first >= wide.fewest_lanes ? wide : math::plain_product_kernel();
    strips_.push_back({kernel, std::min(kernel.lanes, rows_ - first),
                       Buffer<uint64_t>(entries_per_row * group.words() * kernel.lanes)});
    fill(strips_.back(), columns, first);
  }
}

size_t FixedBases::entries(size_t exponent_bits, size_t window) {
  const auto nonzero_digits = [](size_t bits) { return (size_t{1} << bits) - 1; };
  return exponent_bits / window * nonzero_digits(window) + nonzero_digits(exponent_bits % window);
}

size_t FixedBases::bytes() const {
  size_t total = 0;
  for (const Strip& strip : strips_) total += 8 * strip.blocks.size();
  return total;
}

// Each entry is the one before it times the first of that one's window.
void FixedBases::fill(Strip& strip, const std::vector<Column>& columns, size_t first_row) const {
  const size_t lanes = strip.kernel.lanes;
  const size_t block = group_->words() * lanes;
  const size_t per_window = (size_t{1} << window_) - 1;
  uint64_t* table = strip.blocks.data();
  for (const Column& column : columns) {
    for (size_t lane = 0; lane < strip.rows; ++lane) {
      for (size_t w = 0; w < group_->words(); ++w) {
        table[w * lanes + lane] = word_of(column.bases[first_row + lane], w);
      }
    }
    const size_t count = entries(column.exponent_bits, window_);
    for (size_t last = 0; last + 1 < count; ++last) {
      const std::array<const uint64_t*, 2> factors = {table + last * block,
                                                      table + (last - last % per_window) * block};
      strip.kernel.multiply(group_->modulus(), factors, table + (last + 1) * block);
    }
    table += count * block;
  }
}

std::vector<size_t> FixedBases::entries_for(std::span<const Integer> exponents) const {
  std::vector<size_t> chosen;
  size_t column_start = 0;
  for (size_t j = 0; j < exponent_bits_.size(); ++j) {
    if (exponents[j] < 0 || bit_length(exponents[j]) > exponent_bits_[j]) {
      throw std::logic_error("an exponent does not fit its table");
    }
    for (size_t bit = 0; bit < exponent_bits_[j]; bit += window_) {
      const size_t digit = digit_of(exponents[j], bit, window_);
      if (digit != 0) chosen.push_back(column_start + entries(bit, window_) + digit - 1);
    }
    column_start += entries(exponent_bits_[j], window_);
  }
  return chosen;
}

Integers FixedBases::powers(std::span<const Integer> exponents) const {
  const std::vector<size_t> chosen = entries_for(exponents);
  std::vector<const uint64_t*> factors(chosen.size());
  std::vector<uint64_t> product;
  Integers results;
  for (const Strip& strip : strips_) {
    const size_t lanes = strip.kernel.lanes;
    product.assign(group_->words() * lanes, 0);
    std::fill_n(product.begin(), lanes, 1);
    for (size_t i = 0; i < chosen.size(); ++i) {
      factors[i] = &strip.blocks[chosen[i] * product.size()];
    }
    if (!factors.empty()) strip.kernel.multiply(group_->modulus(), factors, product.data());
    for (size_t lane = 0; lane < strip.rows; ++lane) {
      results.push_back(element_in_lane(*group_, &product[lane], lanes));
    }
  }
  return results;
}

}  // namespace reprise::hss

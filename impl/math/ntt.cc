// The transform walks down a tree. Node k holds a remainder modulo x^m - t_k^2, and splits it into
// those modulo x^(m/2) - t_k and x^(m/2) + t_k, for its children 2k and 2k + 1. The root is node 1.
#include "math/ntt.h"

#include <utility>

#include "core/error.h"

namespace reprise::math {
namespace {

size_t checked_size(size_t size) {
  if (!std::has_single_bit(size)) {
    fail(Fault::kUsage, "the size of an NTT must be a power of two, not {}", size);
  }
  return size;
}

void require_size(size_t words, size_t size) {
  if (words != size) throw std::logic_error("a polynomial of another size than its NTT");
}

size_t reversed(size_t index, size_t size) {
  size_t mirrored = 0;
  for (size_t bit = 1; bit < size; bit *= 2) mirrored = 2 * mirrored + ((index & bit) != 0 ? 1 : 0);
  return mirrored;
}

// On a level of g nodes, t_(g + i) = (s w^reversed(i))^(n / 2g). So setting the bit b in i
// multiplies it by w^(n / 4b).
std::vector<uint64_t> twiddles_of(const Modulus& prime, size_t size, uint64_t shift,
                                  uint64_t root) {
  std::vector<uint64_t> twiddles(size);
  for (size_t nodes = 1; nodes < size; nodes *= 2) {
    uint64_t* level = &twiddles[nodes];
    level[0] = prime.power(shift, size / nodes / 2);
    for (size_t bit = 1; bit < nodes; bit *= 2) {
      const uint64_t step = prime.power(root, size / bit / 4);
      for (size_t i = 0; i < bit; ++i) level[bit + i] = prime.multiply(level[i], step);
    }
  }
  return twiddles;
}

// Calls visit(x, y) for the words of a node that are half of its length apart.
template <class Word, class Visit>
void for_each_pair(std::span<Word> words, size_t node, Visit visit) {
  const size_t half = words.size() >> std::bit_width(node);
  Word* low = &words[2 * half * node - words.size()];
  for (size_t i = 0; i < half; ++i) visit(low[i], low[half + i]);
}

}  // namespace

template <class Word>
Ntt<Word> Ntt<Word>::on_coset(const Modulus& prime, size_t size, uint64_t shift, Isa isa) {
  return {prime, size, shift, prime.root_of_unity(checked_size(size)), isa};
}

template <class Word>
Ntt<Word> Ntt<Word>::negacyclic(const Modulus& prime, size_t size, Isa isa,
                                std::optional<uint64_t> psi) {
  const uint64_t shift = psi.value_or(prime.root_of_unity(2 * checked_size(size)));
  if (prime.power(shift, size) != prime.value() - 1) {
    fail(Fault::kUsage, "{} does not have order {} modulo {}", shift, 2 * size, prime.value());
  }
  return {prime, size, shift, prime.multiply(shift, shift), isa};
}

template <class Word>
Ntt<Word>::Ntt(const Modulus& prime, size_t size, uint64_t shift, uint64_t root,
               std::optional<Isa> isa)
    : prime_(prime),
      size_(size),
      shift_(shift),
      root_(root),
      forward_(twiddles_of(prime, size, shift, root)),
      inverse_(twiddles_of(prime, size, prime.inverse(shift), prime.inverse(root))) {
  if (sizeof(Word) == 4 && prime.bits() > 30) {
    fail(Fault::kUsage, "an NTT on 32-bit words needs a prime below 2^30, not {}", prime.value());
  }
  inverse_[0] = prime.inverse(size);
  const auto make = [&]<class Kernel>(std::optional<Kernel>& kernel) {
    if (!isa || !Kernel::serves(prime.value(), size, *isa)) return;
    kernel.emplace(prime.value(), std::exchange(forward_, {}), std::exchange(inverse_, {}), *isa);
  };
  prime.bits() <= 30 ? make(small_kernel_) : make(kernel_);
}

template <class Word>
uint64_t Ntt<Word>::point(size_t index) const {
  return prime_.multiply(shift_, prime_.power(root_, reversed(index, size_)));
}

// Cooley and Tukey's butterfly: (x, y) -> (x + t y, x - t y).
template <class Word>
void Ntt<Word>::forward(std::span<Word> words) const {
  require_size(words.size(), size_);
  if constexpr (sizeof(Word) == 8) {
    if (small_kernel_) return small_kernel_->forward_wide(words.data());
    if (kernel_) return kernel_->forward(words.data());
  } else {
    if (small_kernel_) return small_kernel_->forward(words.data());
  }
  for (size_t node = 1; node < size_; ++node) {
    for_each_pair(words, node, [&](Word& x, Word& y) {
      const uint64_t product = prime_.multiply(y, forward_[node]);
      y = prime_.subtract(x, product);
      x = prime_.add(x, product);
    });
  }
}

// Gentleman and Sande's: (x, y) -> (x + y, (x - y) / t), which undoes the other but for a factor 2.
template <class Word>
void Ntt<Word>::inverse(std::span<Word> words) const {
  require_size(words.size(), size_);
  if constexpr (sizeof(Word) == 8) {
    if (small_kernel_) return small_kernel_->inverse_wide(words.data());
    if (kernel_) return kernel_->inverse(words.data());
  } else {
    if (small_kernel_) return small_kernel_->inverse(words.data());
  }
  for (size_t node = size_ - 1; node > 0; --node) {
    for_each_pair(words, node, [&](Word& x, Word& y) {
      const uint64_t difference = prime_.subtract(x, y);
      x = prime_.add(x, y);
      y = prime_.multiply(difference, inverse_[node]);
    });
  }
  for (Word& word : words) word = prime_.multiply(word, inverse_[0]);
}

template class Ntt<uint32_t>;
template class Ntt<uint64_t>;

}  // namespace reprise::math

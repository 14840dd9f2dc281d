#include "core/random.h"

#include <sys/random.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "core/adversary.h"
#include "core/aes.h"
#include "core/buffer.h"
#include "core/error.h"
#include "core/kernels/ctr.h"

namespace reprise {

namespace {

void ask_the_kernel(MutableBytes out) {
  while (!out.empty()) {
    const ssize_t got = getrandom(out.data(), out.size(), 0);
    if (got < 0 && errno == EINTR) continue;
    if (got < 0) fail(Fault::kSystem, "the system's generator failed: {}", last_system_error());
    out = out.subspan(static_cast<size_t>(got));
  }
}

}  // namespace

void system_random(MutableBytes out) {
  ask_the_kernel(out);
  expose("system randomness", out);
}

Seed random_seed() {
  Seed seed;
  system_random(seed);
  return seed;
}

struct Prg::State {
  Isa isa;
  Aes128 cipher;
  CtrKey kernel_key{};
  uint64_t counter = 0;

  State(const Seed& seed, Isa tier) : isa(tier), cipher(seed) {
    if (isa != Isa::kPortable) expand_ctr_key(seed, kernel_key);
  }
  ~State() { explicit_bzero(&kernel_key, sizeof kernel_key); }

  // The plain twin of the kernels, which also takes what is too short for them.
  void generate_plainly(MutableBytes out, bool accumulate) {
    std::array<Block, 256> blocks;
    while (!out.empty()) {
      const size_t size = std::min(out.size(), sizeof blocks);
      const auto used = std::span(blocks).first(divide_up(size, sizeof(Block)));
      for (Block& block : used) block = std::bit_cast<Block>(std::array<uint64_t, 2>{counter++, 0});
      cipher.encrypt(used);
      const Bytes stream = bytes_of(used);
      if (accumulate) {
        for (size_t i = 0; i < size; ++i) out[i] ^= stream[i];
      } else {
        std::memcpy(out.data(), stream.data(), size);
      }
      out = out.subspan(size);
    }
  }
};

Prg::Prg(const Seed& seed, Isa isa) : state_(std::make_unique<State>(seed, isa)) {}
Prg::Prg(Prg&&) noexcept = default;
Prg& Prg::operator=(Prg&&) noexcept = default;
Prg::~Prg() = default;

Prg Prg::from_system(Isa isa) {
  const Buffer<Seed> seed(1);
  ask_the_kernel(seed[0]);
  return {seed[0], isa};
}

Isa Prg::isa() const { return state_->isa; }

Seed Prg::seed() {
  Seed drawn;
  fill(drawn);
  return drawn;
}

void Prg::generate(MutableBytes out, bool accumulate) {
  const size_t done = run_ctr(state_->isa, state_->kernel_key, state_->counter, out, accumulate);
  state_->counter += done / sizeof(Block);
  state_->generate_plainly(out.subspan(done), accumulate);
}

}  // namespace reprise

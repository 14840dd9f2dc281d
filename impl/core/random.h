// The system's generator, and AES-128 in counter mode to stretch what it gives.
#pragma once

#include <array>
#include <memory>

#include "core/bytes.h"
#include "core/isa.h"

namespace reprise {

void system_random(MutableBytes out);

using Seed = std::array<uint8_t, 16>;

Seed random_seed();

// The stream AES(seed, 0), AES(seed, 1), ... with little-endian counters: the same on every tier.
// Each call starts at an unused block, so holders of one seed agree if they ask for the same sizes.
// It cannot be copied, since a copy would repeat the stream.
class Prg {
 public:
  Prg(const Seed& seed, Isa isa);
  Prg(Prg&&) noexcept;
  Prg& operator=(Prg&&) noexcept;
  ~Prg();

  // A generator that only this process knows.
  static Prg from_system(Isa isa);

  // The tier that it runs on, which a protocol takes for its own kernels too.
  Isa isa() const;

  void fill(MutableBytes out) { generate(out, false); }
  void xor_into(MutableBytes out) { generate(out, true); }
  Seed seed();
  // An independent generator, which may outlive this one.
  Prg fork() { return {seed(), isa()}; }

 private:
  struct State;
  void generate(MutableBytes out, bool accumulate);

  std::unique_ptr<State> state_;
};

}  // namespace reprise

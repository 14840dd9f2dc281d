// Makes this thread's party draw from a fixed seed, and hashes all that it sends.
#pragma once

#include <string>

#include "core/hash.h"
#include "core/random.h"
#include "net/mesh.h"
#include "testing/adversary.h"

namespace reprise::testing {

class Pin {
 public:
  explicit Pin(uint8_t seed);

  // The seeded generator. A session takes it for its own, and the system seems to draw from it too.
  Prg& prg() { return *prg_; }

  // Leaves out the handshake, which names the build, and a benchmark's phase "check", in which an
  // oracle may draw from another library's generator.
  std::string hash() const;

 private:
  void trace(const net::Exchange& exchange);

  Adversary adversary_;
  Prg stream_;
  Prg* prg_ = &stream_;
  Digest sent_{};
};

}  // namespace reprise::testing

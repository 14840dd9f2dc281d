// What the two-party tasks have in common: their options, and the parameters that follow from them.
#pragma once

#include "leviosa/ole/ring_ole.h"
#include "leviosa/random_oles.h"
#include "task/task.h"

namespace reprise::leviosa {

// Adds the parties, the security model and the common metrics.
Task with_two_parties(Task task);

// --field, among these numbers of bits. Gives the prime.
uint64_t field_option(const Options& options, const std::vector<std::string>& choices);

enum class Backend { kRing, kOt, kImperfect };
Backend backend_option(const Options& options);

// What the user asks of a run.
struct RunRequest {
  // Declares --security, --width and --batching.
  RunRequest(const Options& options, uint64_t field_prime, Backend ole);

  Field field() const { return {prime, select_isa()}; }

  uint64_t prime;
  Backend backend;
  double security;
  size_t width;
  Batching batching;
  double leakage_bits = 0;  // of an imperfect OLE
};

struct RunSizes {
  // How many random OLEs each server needs in all, at a width.
  using Demand = std::function<size_t(size_t width)>;

  // Refuses what cannot reach --security.
  RunSizes(const RunRequest& request, const Demand& demand);

  // For segments that each need that many of a server's random OLEs: how many to make at once.
  size_t oles_at_once(size_t per_segment) const;
  // How many blocks a segment takes, if each holds that many words.
  size_t blocks_at_once(size_t words_per_block) const;

  std::unique_ptr<PassiveOle> make_passive_ole(const Seed& public_seed) const;

  Field field;
  Batching batching;
  bool is_conjectural;
  CodeParameters parameters{};
  size_t oles_per_server = 0;
  std::optional<RingShape> ring;  // none for the OT back end
};

}  // namespace reprise::leviosa

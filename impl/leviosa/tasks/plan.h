// What the two-party tasks have in common: their options, and the parameters that follow from them.
#pragma once

#include "leviosa/ole/ring_ole.h"
#include "leviosa/random_oles.h"
#include "task/task.h"

namespace reprise::leviosa {

// Adds the parties, the security model and the common options and metrics. The task itself declares
// --field and --backend.
Task with_two_parties(Task task);

Option field_option(std::vector<std::string> choices);
Option backend_option();
Field field_of(const Options& options);

struct RunSizes {
  // How many random OLEs each server needs in all, at a width.
  using Demand = std::function<size_t(size_t width)>;

  // Refuses what cannot reach --security.
  RunSizes(const Options& options, const Demand& demand);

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

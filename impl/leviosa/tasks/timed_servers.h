// One party's servers, with the offline phase that feeds them.
//
// Work streams through in segments, and random OLEs are made as they run out, so memory stays flat.
// Every seed and OLE lives in a Buffer: an abort unwinds, and so wipes them.
#pragma once

#include "leviosa/servers.h"
#include "leviosa/tasks/plan.h"
#include "task/benchmark.h"

namespace reprise::leviosa {

class TimedServers {
 public:
  // Sets up the watchlists, as a part of the offline phase.
  static std::unique_ptr<TimedServers> start(Session& session, const RunSizes& plan, Who senders);
  TimedServers(Session& session, const RunSizes& plan, Who senders);

  Servers& servers() { return servers_; }

  // Times `work` as online, after as much offline work as gives each server that many OLEs.
  void online(size_t oles, const std::function<void()>& work);

  // The common metrics.
  void report() const;

 private:
  Session& session_;
  const RunSizes& plan_;
  size_t oles_to_make_;
  Party party_;
  Watchlist watchlist_;
  std::unique_ptr<PassiveOle> passive_;
  RandomOles oles_;
  Servers servers_;
};

// Both directions.
double traffic_of(const Cost& cost);

// The oracle's arithmetic, which shares nothing with Field's.
inline Element plain_affine(Element a, Element x, Element b, uint64_t prime) {
  return static_cast<Element>((Wide{a} * x + b) % prime);
}

}  // namespace reprise::leviosa

#include "leviosa/tasks/timed_servers.h"

namespace reprise::leviosa {

std::unique_ptr<TimedServers> TimedServers::start(Session& session, const RunSizes& plan,
                                                  Who senders) {
  std::unique_ptr<TimedServers> timed;
  session.timed("offline", [&] { timed = std::make_unique<TimedServers>(session, plan, senders); });
  return timed;
}

TimedServers::TimedServers(Session& session, const RunSizes& plan, Who senders)
    : session_(session),
      plan_(plan),
      oles_to_make_(plan.oles_per_server),
      party_(session.mesh(), session.prg(), plan.field, plan.parameters),
      watchlist_(set_up_watchlist(party_)),
      passive_(plan.make_passive_ole(party_.toss())),
      oles_(party_, watchlist_, *passive_, plan.batching, senders),
      servers_(party_, watchlist_, oles_) {}

void TimedServers::online(size_t oles, const std::function<void()>& work) {
  if (oles > oles_.left()) {
    const size_t count = std::min(oles_to_make_, plan_.oles_at_once(oles));
    oles_to_make_ -= count;
    session_.timed("offline", [&] { oles_.make(count); });
  }
  session_.timed("online", work);
}

void TimedServers::report() const {
  const CodeParameters& parameters = plan_.parameters;
  const bool is_active = plan_.batching == Batching::kPerServer;
  session_.report("actively_secure", is_active ? 1 : 0);
  session_.report("soundness_bits", is_active ? parameters.soundness_bits(plan_.field) : 0);
  session_.report("block_width", static_cast<double>(parameters.width));
  session_.report("servers", static_cast<double>(parameters.length));
  session_.report("watched_servers", static_cast<double>(parameters.watched));
  session_.report("online_percent",
                  100 * session_.cost_of("online").seconds / session_.timed_cost().seconds);
}

double traffic_of(const Cost& cost) {
  return static_cast<double>(cost.traffic.bytes_sent + cost.traffic.bytes_received);
}

}  // namespace reprise::leviosa

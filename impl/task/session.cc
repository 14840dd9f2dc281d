#include "task/session.h"

#include <algorithm>
#include <future>

#include "core/adversary.h"
#include "core/error.h"
#include "core/files/text_input.h"

namespace reprise {

Cost& Cost::operator+=(const Cost& other) {
  seconds += other.seconds;
  cpu_seconds += other.cpu_seconds;
  traffic.bytes_sent += other.traffic.bytes_sent;
  traffic.bytes_received += other.traffic.bytes_received;
  traffic.wire_bytes += other.traffic.wire_bytes;
  rounds += other.rounds;
  return *this;
}

Session::Session(net::Setup setup, Isa isa)
    : parties_(setup.parties), network_(net::connect(std::move(setup))) {
  seed_generators(isa);
}

Session::Session(net::Network network, size_t parties, Isa isa)
    : parties_(parties), network_(std::move(network)) {
  seed_generators(isa);
}

void Session::seed_generators(Isa isa) {
  while (generators_.size() < network_.lanes.size()) generators_.push_back(Prg::from_system(isa));
  expose("generator", generators_.front());
}

const std::string& Session::announced_text(const std::string& field) const {
  const auto term = network_.terms.find(field);
  if (term == network_.terms.end()) {
    fail(Fault::kProtocol, "nobody announced the {} in the handshake", field);
  }
  return term->second;
}

size_t Session::announced(const std::string& field) const {
  const auto term = network_.terms.find(field);
  const auto value = term == network_.terms.end() ? std::nullopt : parse_unsigned(term->second);
  if (!value) fail(Fault::kProtocol, "nobody announced a number of {} in the handshake", field);
  return *value;
}

bool Session::was_announced(const std::string& field, std::string_view value) const {
  const auto term = network_.terms.find(field);
  return term != network_.terms.end() && term->second == value;
}

void Session::timed(const std::string& phase, const std::function<void()>& work) {
  run_segment(phase, true, work);
}

void Session::untimed(const std::string& phase, const std::function<void()>& work) {
  run_segment(phase, false, work);
}

void Session::on_every_lane(const std::function<void(size_t)>& work) {
  std::vector<std::future<void>> others;
  for (size_t lane = 1; lane < network_.lanes.size(); ++lane) {
    others.push_back(std::async(std::launch::async, work, lane));
  }
  work(0);
  for (std::future<void>& other : others) other.get();
}

Cost Session::cost_of(const std::string& phase) const {
  for (const Phase& recorded : record_.phases) {
    if (recorded.name == phase) return recorded.cost;
  }
  return {};
}

Cost Session::timed_cost() const {
  Cost total;
  for (const Phase& phase : record_.phases) {
    if (phase.timed) total += phase.cost;
  }
  return total;
}

void Session::report_row(const std::string& table, Record::Row row) {
  record_.details[table].push_back(std::move(row));
}

Record Session::finish() {
  synchronize();
  return std::move(record_);
}

void Session::run_segment(const std::string& phase, bool timed, const std::function<void()>& work) {
  synchronize();
  for (net::Mesh& lane : network_.lanes) lane.begin_phase(phase);
  work();
  uint32_t rounds = 0;
  for (const net::Mesh& lane : network_.lanes) rounds = std::max(rounds, lane.rounds());
  charge(phase, timed, rounds);
}

// Errors here name the phase before, which is where a late peer still is.
void Session::synchronize() {
  mesh().barrier();
  charge("sync", false, 1);
}

Cost Session::spent_so_far() const {
  Cost spent{seconds_since(start_), process_cpu_seconds(), {}, 0};
  for (const net::Mesh& lane : network_.lanes) spent += {.traffic = lane.traffic()};
  return spent;
}

// Everything since the last charge goes to this phase, so the phases add up to the whole run.
void Session::charge(const std::string& phase, bool timed, uint64_t rounds) {
  const Cost now = spent_so_far();
  const Cost since{now.seconds - charged_.seconds,
                   now.cpu_seconds - charged_.cpu_seconds,
                   {now.traffic.bytes_sent - charged_.traffic.bytes_sent,
                    now.traffic.bytes_received - charged_.traffic.bytes_received,
                    now.traffic.wire_bytes - charged_.traffic.wire_bytes},
                   rounds};
  charged_ = now;
  for (Phase& recorded : record_.phases) {
    if (recorded.name == phase) {
      recorded.cost += since;
      return;
    }
  }
  record_.phases.push_back({phase, timed, since});
}

}  // namespace reprise

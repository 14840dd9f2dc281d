// One role's side of a running task: its connections, and the record of what each phase cost.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "core/random.h"
#include "net/connect.h"

namespace reprise {

struct Cost {
  double seconds = 0;
  double cpu_seconds = 0;
  net::Traffic traffic{};
  uint64_t rounds = 0;

  Cost& operator+=(const Cost& other);
};

struct Phase {
  std::string name;
  bool timed;
  Cost cost;
};

struct Record {
  using Row = std::map<std::string, double>;

  std::vector<Phase> phases;  // in order of first use
  std::map<std::string, double> metrics;
  std::map<std::string, std::vector<Row>> details;
  bool verified = false;
};

class Session {
 public:
  // Connects.
  Session(net::Setup setup, Isa isa);
  // On connections that are made already.
  Session(net::Network network, size_t parties, Isa isa);

  size_t id() const { return network_.lanes.front().id(); }
  size_t parties() const { return parties_; }
  Isa isa() const { return generators_.front().isa(); }
  net::Mesh& mesh(size_t lane = 0) { return network_.lanes.at(lane); }
  // This role's private randomness.
  Prg& prg(size_t lane = 0) { return generators_.at(lane); }

  // What some role announced in the handshake, as text or as a number.
  const std::string& announced_text(const std::string& field) const;
  size_t announced(const std::string& field) const;

  // Whether some role announced just this.
  bool was_announced(const std::string& field, std::string_view value) const;

  // Runs one segment of a phase, after a barrier. Every role must make the same calls in the same
  // order, even if it has nothing to do, so that nobody works while another is on the clock.
  void timed(const std::string& phase, const std::function<void()>& work);
  void untimed(const std::string& phase, const std::function<void()>& work);

  // Runs work(lane) for every lane, each on its own thread.
  void on_every_lane(const std::function<void(size_t)>& work);

  Cost cost_of(const std::string& phase) const;
  Cost timed_cost() const;

  void report(const std::string& metric, double value) { record_.metrics[metric] = value; }
  void report_row(const std::string& table, Record::Row row);
  // Call after checking every output of a benchmark against its oracle.
  void mark_verified() { record_.verified = true; }

  // Waits for every role to get here.
  Record finish();

 private:
  void seed_generators(Isa isa);
  void run_segment(const std::string& phase, bool timed, const std::function<void()>& work);
  void synchronize();
  Cost spent_so_far() const;
  void charge(const std::string& phase, bool timed, uint64_t rounds);

  size_t parties_;

  Clock::time_point start_ = Clock::now();
  net::Network network_;
  std::vector<Prg> generators_;
  Cost charged_;
  Record record_;
};

}  // namespace reprise

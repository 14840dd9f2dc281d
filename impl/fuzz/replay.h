// Records what each role of an honest run hears, and plays it to that role again, with changes.
//
// A role draws from the same seed both times. So it passes every check up to the first change, and
// a change in the last message reaches the code that reads it.
#pragma once

#include <cstring>
#include <map>

#include "fuzz/command.h"
#include "net/local.h"
#include "net/transport/channel.h"
#include "testing/adversary.h"

namespace reprise::fuzz {

// All that the peers told one role.
struct Heard {
  net::Terms announced;
  std::map<size_t, std::vector<std::string>> messages;  // by sender
};

// Gives out these messages as frames, and then hangs up. It swallows whatever is written.
class Playback final : public net::Channel {
 public:
  explicit Playback(const std::vector<std::string>& messages) {
    for (const std::string& message : messages) {
      const std::array<uint32_t, 2> header = {static_cast<uint32_t>(message.size()), 1};
      stream_.append(bytes_of(header).begin(), bytes_of(header).end()).append(message);
    }
  }

  size_t write(Bytes head, Bytes body) override { return head.size() + body.size(); }
  size_t read(MutableBytes head, MutableBytes body) override {
    if (taken_ == stream_.size()) throw net::Disconnected("the recording has ended");
    const size_t before = taken_;
    for (const MutableBytes part : {head, body}) {
      const size_t size = std::min(part.size(), stream_.size() - taken_);
      std::copy_n(stream_.data() + taken_, size, part.begin());
      taken_ += size;
    }
    return taken_ - before;
  }
  bool flush() override { return true; }
  net::Wire& wire() override { return no_socket_; }

 private:
  std::string stream_;
  size_t taken_ = 0;
  net::Wire no_socket_{Descriptor(), nullptr};
};

// While it lives, this thread's randomness comes from the seed `id`.
struct SeededRole {
  explicit SeededRole(size_t id) : stream(Seed{static_cast<uint8_t>(id)}, select_isa()) {
    adversary.at<MutableBytes>("system randomness",
                               [this](MutableBytes& out) { stream.fill(out); });
    adversary.at<Prg>("generator", [this](Prg& generator) { generator = stream.fork(); });
  }

  Prg stream;
  testing::Adversary adversary;
};

inline void play(const Command& command, SeededRole& role, Job& job, net::Network network) {
  // Only the recording has a handshake, which draws from the stream.
  role.stream = Prg(Seed{static_cast<uint8_t>(network.lanes.front().id()), 1}, select_isa());
  Session session(std::move(network), party_count(command.task, command.values), select_isa());
  job.run(session);
  session.finish();
}

// By role.
inline std::vector<Heard> record(const Command& command) {
  std::vector<net::Setup> setups = net::loopback_setups(party_count(command.task, command.values),
                                                        command.task.other_roles.size());
  std::vector<Heard> heard(setups.size());
  for (size_t to = 0; to < heard.size(); ++to) {
    for (size_t from = 0; from < heard.size(); ++from) {
      if (from != to) heard[to].messages[from] = {};
    }
  }
  net::throw_the_cause(net::run_on_threads(std::move(setups), [&](net::Setup setup) {
    const size_t id = setup.id;
    SeededRole role(id);
    const std::unique_ptr<Job> job = command.task.make_job(command.values);
    const net::Terms own = setup.terms = job->load(id);
    net::Network network = net::connect(std::move(setup));
    heard[id].announced = network.terms;
    std::erase_if(heard[id].announced, [&](const auto& term) { return own.contains(term.first); });
    role.adversary.at<net::Exchange>("exchange", [&](net::Exchange& round) {
      for (const auto& [to, message] : round.outgoing)
        heard[to].messages.at(id).emplace_back(message.begin(), message.end());
    });
    play(command, role, *job, std::move(network));
  }));
  return heard;
}

inline void replay(const Command& command, size_t id, const Heard& heard) {
  SeededRole role(id);
  const std::unique_ptr<Job> job = command.task.make_job(command.values);
  net::Network network{{}, job->load(id)};
  network.terms.insert(heard.announced.begin(), heard.announced.end());
  net::Mesh& mesh = network.lanes.emplace_back(
      id, std::vector<std::string>(heard.messages.size() + 1, "a peer"), Seconds(1));
  for (const auto& [from, messages] : heard.messages)
    mesh.attach(from, std::make_unique<Playback>(messages));
  play(command, role, *job, std::move(network));
}

}  // namespace reprise::fuzz

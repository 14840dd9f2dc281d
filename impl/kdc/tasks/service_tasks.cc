#include "araki/tasks/segments.h"
#include "kdc/krb5_library.h"
#include "kdc/tasks/load.h"
#include "kdc/tasks/service.h"
#include "kdc/tasks/tasks.h"
#include "net/peers.h"
#include "task/key_set.h"

namespace reprise::kdc {
namespace {

constexpr std::array<uint8_t, 1> kGoOn = {0};
constexpr std::array<uint8_t, 1> kOver = {1};

class ServiceJob final : public Job {
 public:
  ServiceJob(const Options& options, const Protocol& protocol)
      : options_(options),
        plan_{protocol,
              randomness_of(options),
              options.count("threads"),
              options.count("batch"),
              Seconds(options.number("batch-ms") / 1000),
              kLoadPatience},
        folder_(options.declares("keys") ? options.file("keys") : std::nullopt) {
    if (folder_ && options.text("listen").empty())
      fail(Fault::kUsage, "--keys needs --listen HOST:PORT");
    if (!options.text("listen").empty())
      address_ = net::parse_address(options.text("listen"), "--listen: ");
    if (folder_) plan_.idle = Seconds(options.number("idle"));
  }

  net::Terms load(size_t id) override {
    if (&plan_.protocol == &kKerberos) krb5();
    if (folder_ && id != kClient) {
      editions_ = read_editions(*folder_, id);
      if (editions_.front().realm.empty()) {
        fail(Fault::kUsage, "the share of party {} is missing: there is no {}", id,
             (*folder_ / share_file_name(id)).string());
      }
    }
    return {{"--keys", folder_ ? "given" : "none"}};
  }

  size_t memory_bytes(size_t id) const override {
    const size_t users =
        editions_.empty() ? options_.count("users") : editions_.front().users.size();
    const size_t keys = users * 4 * kKiB;
    return keys + (id == kClient ? options_.count("logins") * 256 + 16 * kMiB
                                 : Service::memory_bytes(plan_, id));
  }

  size_t threads() const override { return plan_.threads; }

  void run(Session& session) override {
    session.id() == kClient ? run_client(session) : run_server(session);
  }

 private:
  void run_server(Session& session) {
    net::Mesh& mesh = session.mesh();
    std::optional<Service> service;
    session.untimed("input", [&] {
      service.emplace(session, plan_, database_of(mesh), folder_);
      if (session.id() != 0) return;
      const std::array port = {service->listen(address_)};
      mesh.send(kClient, bytes_of(port));
    });
    const Clock::time_point start = Clock::now();
    // The client hears from server 0 too, so that it does not take a long run for a hang.
    const auto is_over = [&] {
      std::array<uint8_t, 1> word = kGoOn;
      if (folder_ && options_.number("duration") > 0 &&
          seconds_since(start) > options_.number("duration")) {
        word = kOver;
      }
      if (folder_) mesh.send(kClient, word);
      return word == kOver || (!folder_ && service->replies_given() >= options_.count("logins"));
    };
    session.timed("protocol", [&] { service->run(is_over); });
    session.untimed("output", [] {});  // the last replies leave before the door closes
    service->report();
  }

  Database database_of(net::Mesh& mesh) {
    if (!folder_) {
      Database database;
      database.realm = kBenchmarkRealm;
      receive_enrolment(mesh, database, true);
      return database;
    }
    std::optional<Database> agreed = agree_on_edition(mesh, std::move(editions_));
    if (!agreed || agreed->realm.empty()) refuse_mixed_editions(*folder_);
    return std::move(*agreed);
  }

  void run_client(Session& session) {
    net::Mesh& mesh = session.mesh();
    Enrolment enrolment;
    std::unique_ptr<Crowd> crowd;
    session.untimed("input", [&] {
      if (!folder_) {
        enrolment = random_enrolment(options_.count("users"));
        deal_enrolment(mesh, session.isa(), enrolment);
        crowd = plan_.protocol.make_crowd(enrolment, session.isa());
      }
      mesh.receive(0, mutable_bytes_of(std::span(&address_.port, 1)));
    });
    const Load load{options_.count("logins"), options_.number("rate"),
                    options_.count("in-flight") > 0 ? options_.count("in-flight")
                                                    : 2 * plan_.threads * plan_.batch};
    LoadResult result{};
    session.timed("protocol", [&] {
      if (crowd) result = generate_load(address_, *crowd, load);
      for (std::array<uint8_t, 1> word = kGoOn; !crowd && word == kGoOn;) mesh.receive(0, word);
    });
    session.untimed("output", [] {});
    if (!crowd) return;
    const auto answered = static_cast<double>(result.latencies.size());
    session.report("logins_per_second", answered / result.seconds);
    session.report("shed_percent", 100 - 100 * answered / static_cast<double>(load.logins));
    report_latencies(session, "client", std::move(result.latencies));
    session.mark_verified();
  }

  Options options_;
  ServicePlan plan_;
  std::optional<std::filesystem::path> folder_;
  net::Address address_{"127.0.0.1", 0};
  std::vector<Database> editions_;
};

Task service_task(Task task, const Protocol& protocol, int64_t logins, int64_t batch,
                  double period) {
  using enum Metric::Combine;
  task.options.insert(
      task.options.end(),
      {Option::text("listen", "",
                    "HOST:PORT of party 0's service; a benchmark defaults to loopback"),
       Option::integer("threads", 1, 1, 64, "Rings that share each batch"),
       Option::integer("batch", batch, 1, 1 << 16, "The most logins that a thread takes at once"),
       Option::number("batch-ms", period, 0, 10'000, "Time between batches; with 0 nothing waits"),
       Option::integer("logins", logins, 1, 100'000'000, "Logins in a benchmark"),
       Option::integer("users", 1000, 1, kMostUsers, "Users in a benchmark"),
       Option::number("rate", 0, 0, 1e8, "Logins offered each second; 0 keeps --in-flight waiting"),
       Option::integer("in-flight", 0, 0, 1 << 24, "Logins that wait at once; 0 is two batches")});
  task.metrics = {
      {"logins_per_second", "1/s", kMin, "Logins that the client completed and checked"},
      {"cpu_seconds_per_login", "s", kSum, "CPU time of the three servers for one login"},
      {"shed_percent", "%", kMax, "Requests that were turned away for overload"},
      {"blocks_per_login", "block", kMax, "AES blocks in the MPC for one login"},
      {"compressions_per_login", "block", kMax, "SHA-1 compressions in the MPC for one login"},
      {"logins_per_batch", "login", kMax, "Mean size of a batch"},
      {"rounds_per_batch", "round", kMax, "Mean rounds of a batch"}};
  for (const char* where : {"server", "client"}) {
    for (const Metric& metric : latency_metrics(where)) task.metrics.push_back(metric);
  }
  task.make_job = [&protocol](const Options& options) {
    return std::make_unique<ServiceJob>(options, protocol);
  };
  task.others_beside_party_0 = true;
  return with_three_servers(std::move(task));
}

}  // namespace

Task storm_task() {
  Task task = service_task({.name = "araki.kdc-storm",
                            .summary = "The paper's Kerberos login in counter mode, under load",
                            .options = {},
                            .metrics = {},
                            .make_job = {}},
                           kCounterMode, 40'000, 4000, 100);
  task.security =
      "A benchmark, not a secure protocol: its tickets have no integrity. " + task.security;
  return task;
}

Task kdc_task() {
  Task task = service_task(
      {.name = "araki.kdc",
       .summary = "A Kerberos authentication server whose long-term keys stay shared",
       .options = {Option::input_file("keys", "party", "The folder of araki.kdc-enroll"),
                   Option::number("duration", 0, 0, 1e9, "Seconds to serve; 0 is until stopped"),
                   Option::number("idle", 10, 0.1, 3600,
                                  "Seconds before a silent connection is dropped")},
       .metrics = {},
       .make_job = {}},
      kKerberos, 16'384, 4096, 0);
  task.security =
      "Protects stored keys against one semi-honest server of three. Enrolment sees the passwords, "
      "the ticket-granting server holds the krbtgt key whole, and an observed login still allows "
      "offline guessing.";
  return task;
}

}  // namespace reprise::kdc

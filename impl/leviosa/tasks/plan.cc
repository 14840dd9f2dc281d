#include "leviosa/tasks/plan.h"

#include <algorithm>
#include <cmath>

#include "leviosa/ole/ot_ole.h"

namespace reprise::leviosa {
namespace {

constexpr size_t kUsualBatch = 8192;
constexpr size_t kOfflineWeight = 2;  // a slot of a batch, against the online work for it
constexpr size_t kMostResultBytes = 2048 * kMiB;
constexpr size_t kMostSegmentBytes = 512 * kMiB;
constexpr size_t kMostSegmentBlocks = 128;

size_t most_oles_at_once(const CodeParameters& parameters) {
  return kMostResultBytes / sizeof(Element) / parameters.length;
}

// A batch costs the same however full it is, so wider blocks pay only while servers can fill
// theirs.
CodeParameters cheapest(const std::vector<CodeParameters>& choices, const RunSizes::Demand& demand,
                        size_t batch) {
  const auto cost = [&](const CodeParameters& parameters) {
    const size_t oles = demand(parameters.width);
    const size_t slots = divide_up(oles, batch) * batch;
    const size_t refills = divide_up(oles, most_oles_at_once(parameters)) * batch;
    return parameters.length * (kOfflineWeight * std::max(slots, refills) + oles + 1);
  };
  return *std::min_element(choices.begin(), choices.end(),
                           [&](const auto& a, const auto& b) { return cost(a) < cost(b); });
}

}  // namespace

Task with_two_parties(Task task) {
  using enum Metric::Combine;
  task.parties = 2;
  task.security =
      "Two parties, one actively corrupt, with abort. A reconstruction without a proof of its own. "
      "With --batching across-servers it is NOT actively secure. " +
      task.security;

  task.metrics.insert(
      task.metrics.end(),
      {{"actively_secure", "", kMin, "0 if OLEs were batched across servers, else 1"},
       {"soundness_bits", "bit", kMin, "-log2 of the chance that a cheat passes all checks"},
       {"block_width", "", kMin, "w, the values in a block"},
       {"servers", "", kMin, "n, the virtual servers"},
       {"watched_servers", "", kMin, "t, those that each party watches"},
       {"online_percent", "%", kMax, "The online phase's share of the time"}});
  return task;
}

uint64_t field_option(const Options& options, const std::vector<std::string>& choices) {
  const std::string bits = options.choice("field", choices, "Bits of the prime");
  return bits == "20" ? kPrime20 : bits == "25" ? kPrime25 : kPrime64;
}

Backend backend_option(const Options& options) {
  return options.choice<Backend>("backend", {{"ring", Backend::kRing}, {"ot", Backend::kOt}},
                                 "The passive OLE: from Ring-LWE, or from OT");
}

RunRequest::RunRequest(const Options& options, uint64_t field_prime, Backend ole)
    : prime(field_prime),
      backend(ole),
      security(static_cast<double>(
          options.integer("security", 40, 1, 128, "Bits of statistical security"))),
      width(options.integer("width", 0, 0, 1'000'000'000,
                            "Values in a block; 0 takes the cheapest for this much work")),
      batching(options.choice<Batching>(
          "batching",
          {{"per-server", Batching::kPerServer}, {"across-servers", Batching::kAcrossServers}},
          "What shares a batch of passive OLEs; across-servers is NOT actively secure")) {}

RunSizes::RunSizes(const RunRequest& request, const Demand& demand)
    : field(request.field()),
      batching(request.batching),
      is_conjectural(request.backend == Backend::kImperfect) {
  Goal goal{request.security};
  if (is_conjectural) {
    goal.leakage_bits = request.leakage_bits;
    goal.leaking_words = 2 * static_cast<double>(demand(1));
    ring = RingShape::choose(field, *goal.leakage_bits);
  }
  const size_t batch = ring ? ring->degree : kUsualBatch;
  parameters = request.width > 0 ? parameters_for(field, goal, request.width)
                                 : cheapest(efficient_parameters(field, goal), demand,
                                            batching == Batching::kPerServer ? batch : 1);
  oles_per_server = demand(parameters.width);
  if (request.backend == Backend::kRing) {
    // The distances of all replies add up. On average a refill fills half of what it could, or
    // more.
    const size_t fewest_in_reply = std::min<size_t>(4096, most_oles_at_once(parameters)) / 2;
    const size_t replies = parameters.length * (oles_per_server / fewest_in_reply + 1);
    ring = RingShape::choose(field, goal.security_bits + std::log2(static_cast<double>(replies)));
  }
}

size_t RunSizes::oles_at_once(size_t per_segment) const {
  if (batching == Batching::kAcrossServers || per_segment == 0) return per_segment;
  const size_t most = std::min(ring ? ring->degree : kUsualBatch, most_oles_at_once(parameters));
  return std::min(oles_per_server, std::max<size_t>(most / per_segment, 1) * per_segment);
}

size_t RunSizes::blocks_at_once(size_t words_per_block) const {
  const size_t block_bytes = words_per_block * parameters.length * sizeof(Element);
  return std::bit_floor(std::clamp<size_t>(kMostSegmentBytes / block_bytes, 1, kMostSegmentBlocks));
}

std::unique_ptr<PassiveOle> RunSizes::make_passive_ole(const Seed& public_seed) const {
  return ring ? make_ring_ole(field, *ring, public_seed) : make_ot_ole(field, public_seed);
}

}  // namespace reprise::leviosa

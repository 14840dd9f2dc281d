#include "net/probe.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/error.h"

namespace reprise::net {
namespace {

constexpr size_t kPiece = 256 * kKiB;
constexpr uint64_t kLargestTransfer = 128 * kMiB;
constexpr uint64_t kDone = UINT64_MAX;

// A transfer is its size, that many bytes in pieces, and an empty reply.
double time_transfer(Mesh& mesh, size_t peer, uint64_t size, Bytes piece) {
  const Clock::time_point start = Clock::now();
  mesh.send(peer, bytes_of(std::span(&size, 1)));
  for (uint64_t sent = 0; sent < size; sent += kPiece) {
    mesh.send(peer, piece.first(std::min(kPiece, size - sent)));
  }
  mesh.receive(peer, {});
  return seconds_since(start);
}

double median_round_trip(Mesh& mesh, size_t peer) {
  std::vector<double> trips;
  const Clock::time_point start = Clock::now();
  while (trips.size() < 5 || (trips.size() < 51 && seconds_since(start) < 0.1)) {
    trips.push_back(time_transfer(mesh, peer, 0, {}));
  }
  std::sort(trips.begin(), trips.end());
  return trips[trips.size() / 2];
}

}  // namespace

Link measure_link(Mesh& mesh, size_t peer) {
  constexpr double kShortRoundTrip = 1e-3;
  constexpr int kMostLongTransfers = 8;
  const double round_trip = median_round_trip(mesh, peer);
  // Slow start holds a transfer up by whole round trips, and would pass for a steady, low rate.
  const double long_enough = std::max(0.1, 2.5 * round_trip);
  const std::vector<uint8_t> piece(kPiece);
  double last_rate = 0;
  int long_transfers = 0;
  for (uint64_t size = 4 * kKiB;;) {
    const double seconds = std::max(time_transfer(mesh, peer, size, piece) - round_trip, 1e-6);
    const double rate = 8 * static_cast<double>(size) / seconds;
    // Over a long round trip, TCP's slow start holds the first transfers below the link's rate.
    const bool is_steady = round_trip < kShortRoundTrip || std::abs(rate - last_rate) < 0.1 * rate;
    if ((seconds >= long_enough || size == kLargestTransfer) &&
        (is_steady || ++long_transfers == kMostLongTransfers)) {
      mesh.send(peer, bytes_of(std::span(&kDone, 1)));
      return {round_trip, rate};
    }
    last_rate = rate;
    const double growth = std::clamp(1.3 * long_enough / seconds, 1.0, 32.0);
    size = std::min(static_cast<uint64_t>(static_cast<double>(size) * growth), kLargestTransfer);
  }
}

void answer_probe(Mesh& mesh, size_t peer) {
  std::vector<uint8_t> piece(kPiece);
  for (;;) {
    uint64_t size = 0;
    mesh.receive(peer, mutable_bytes_of(std::span(&size, 1)));
    if (size == kDone) return;
    if (size > kLargestTransfer) {
      fail(Fault::kProtocol, "{} announced a probe of {} bytes", mesh.name_of(peer), size);
    }
    for (uint64_t received = 0; received < size; received += kPiece) {
      mesh.receive(peer, std::span(piece).first(std::min(kPiece, size - received)));
    }
    mesh.send(peer, {});
  }
}

}  // namespace reprise::net

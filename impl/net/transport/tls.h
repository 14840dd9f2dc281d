// Mutually authenticated TLS 1.3 with pinned certificates.
#pragma once

#include <filesystem>
#include <memory>

#include "core/clock.h"
#include "net/transport/channel.h"

namespace reprise::net {

class TlsIdentity {
 public:
  // Loads the key of `own_id` and the certificates of ids 0 to count - 1.
  TlsIdentity(const std::filesystem::path& folder, size_t own_id, size_t count);
  ~TlsIdentity();

  enum class Side { kDialled, kAccepted };

  // Runs the handshake. Throws TlsFailure unless the peer holds the key of `peer_id` and takes
  // ours.
  std::unique_ptr<Channel> secure(std::unique_ptr<Wire> wire, Side side, size_t peer_id,
                                  Clock::time_point deadline) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace reprise::net

// What a login protocol gives to the service that batches its requests.
#pragma once

#include <functional>

#include "kdc/database.h"

namespace reprise::kdc {

using Packet = std::string;

constexpr size_t kLongestRequest = 2048;
constexpr int64_t kClockSkewSeconds = 300;

enum class Refusal { kOverloaded, kFailed };

struct Protocol {
  // The answer to a request that needs no key, which is empty to drop it; or nothing, to queue it.
  std::optional<Packet> (*screen)(const Database&, std::string_view request, int64_t now);
  Packet (*refuse)(const Database&, Refusal, const std::string& reason);
  // All three servers call this with the same requests and time. Server 0 gets the replies.
  std::vector<Packet> (*answer)(BlockEngine&, const Database&, std::span<const Packet> requests,
                                int64_t now);
};

// Section 5.3 of the paper.
extern const Protocol kCounterMode;
// The authentication service of RFC 4120.
extern const Protocol kKerberos;

}  // namespace reprise::kdc

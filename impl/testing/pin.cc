#include "testing/pin.h"

#include "core/binary.h"
#include "core/hex.h"

namespace reprise::testing {

Pin::Pin(uint8_t seed) : stream_(Seed{seed}, select_isa()) {
  adversary_.at<net::Exchange>("exchange", [this](net::Exchange& exchange) { trace(exchange); });
  adversary_.at<MutableBytes>("system randomness", [this](MutableBytes& out) { prg_->fill(out); });
  adversary_.at<Prg>("generator", [this](Prg& of_session) {
    of_session = std::move(stream_);
    prg_ = &of_session;
  });
}

std::string Pin::hash() const { return to_hex(Bytes(sent_).first(8)); }

void Pin::trace(const net::Exchange& exchange) {
  if (exchange.phase == "handshake" || exchange.phase == "check") return;
  for (const auto& [peer, message] : exchange.outgoing) {
    BinaryWriter chained;
    chained.put(sent_);
    chained.put(uint64_t{peer});
    chained.put(sha256(message));
    sent_ = sha256(bytes_of(chained.data()));
  }
}

}  // namespace reprise::testing

// IP packets, which any program behind the switch can make up. Each follows its length and the size
// of its segments, in a byte each.
#include "fuzz/fuzz.h"
#include "switch/ledger.h"

void reprise::fuzz::parse(Bytes input) {
  switching::Ledger ledger(2);
  while (input.size() > 2) {
    const Bytes next = input.subspan(2, std::min<size_t>(input[0], input.size() - 2));
    std::vector<uint8_t> packet(next.begin(), next.end());
    if (const auto read = switching::read_packet(packet, packet.size(), input[1])) {
      ledger.add(0, 1, *read);
      switching::mark_congested(packet);
    }
    input = input.subspan(2 + next.size());
  }
}

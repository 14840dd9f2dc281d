#include "ot/iknp.h"

#include <algorithm>

namespace reprise::ot {
namespace {

size_t bytes_for(size_t count) { return whole_rows(count) / 8 * kIknpColumns; }

// Calls make(part of the message, rows) and then visit, for one tile after another.
template <class Make>
void in_tiles(size_t count, MutableBytes message, const Buffer<Label>& rows,
              const CorrelatedEnd::Visit& visit, Make make) {
  for (size_t first = 0; first < count; first += kMostRows) {
    const size_t size = std::min(kMostRows, count - first);
    make(message.subspan(bytes_for(first), bytes_for(size)), rows.first(whole_rows(size)));
    visit(first, rows.first(size));
  }
}

}  // namespace

IknpSender::IknpSender(Bytes choices, std::span<const Seed> base, Isa isa)
    : matrix_(choices, base, isa), rows_(kMostRows) {}

size_t IknpSender::message_bytes(size_t count) const { return bytes_for(count); }

void IknpSender::extend(size_t count, MutableBytes message, const Visit& visit) {
  in_tiles(count, message, rows_, visit,
           [&](Bytes part, std::span<Label> rows) { matrix_.extend(part, rows); });
}

IknpReceiver::IknpReceiver(std::span<const KeyPair> base, Prg& prg)
    : matrix_(base, prg.isa()), choices_(prg.fork()), rows_(kMostRows) {}

size_t IknpReceiver::message_bytes(size_t count) const { return bytes_for(count); }

void IknpReceiver::extend(size_t count, MutableBytes message, const Visit& visit) {
  in_tiles(count, message, rows_, visit, [&](MutableBytes part, std::span<Label> rows) {
    std::array<uint8_t, kMostRows / 8> storage;
    const MutableBytes choices = std::span(storage).first(rows.size() / 8);
    choices_.fill(choices);
    for (size_t k = 0; k < kIknpColumns; ++k) {
      std::copy(choices.begin(), choices.end(), &part[k * choices.size()]);
    }
    matrix_.extend(part, choices, rows);
  });
}

}  // namespace reprise::ot

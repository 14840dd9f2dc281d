// Any Boolean circuit on shared inputs, in as many rounds as its AND depth. It has BooleanServer's
// security. Each server puts its input shares into slots(), calls evaluate(), and reads its output
// shares from the slots that the schedule names.
#pragma once

#include "araki/boolean_server.h"
#include "circuit/schedule.h"

namespace reprise::araki {

class SharedCircuit {
 public:
  // The server must have room for the schedule's widest layer of this many instances.
  SharedCircuit(BooleanServer& server, const circuit::Schedule& schedule, size_t most_instances);
  static size_t memory_bytes(const circuit::Schedule& schedule, size_t most_instances);

  // One chunk's slots. Put the inputs in the first ones; the schedule says where the outputs end.
  Share<std::span<Slice>> slots(size_t chunk) const;

  void evaluate(size_t instances);

 private:
  void run_local_gates(size_t layer, size_t chunk);

  BooleanServer& server_;
  const circuit::Schedule& schedule_;
  size_t and_gates_ = 0;
  Buffer<Slice> slots_;
};

}  // namespace reprise::araki

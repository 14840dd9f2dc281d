// Actively secure OLE, from n / w passive ones each. Party 0 has a and b, and party 1 has x and
// learns a x + b.
//
// It is secure with abort against one actively corrupt party. Party 0 calls send(), and
// party 1 receive().
#pragma once

#include "leviosa/servers.h"

namespace reprise::leviosa {

class ActiveOle {
 public:
  ActiveOle(Servers& servers, size_t most_blocks);

  static size_t memory_bytes(const Field& field, const CodeParameters& parameters,
                             size_t most_blocks);

  // Each takes one random OLE, with party 0 as its sender, for each block begun.
  void send(ConstVector a, ConstVector b);
  void receive(ConstVector x, Vector results);

 private:
  void deal(Who dealer, ConstVector values, size_t blocks, Degree degree);
  // Returns the receiver's words, which by then hold the results.
  Words run(ConstVector a, ConstVector b, ConstVector x, size_t count);

  Servers& servers_;
  WordStore words_;
  Buffer<Element> block_;
};

}  // namespace reprise::leviosa

// The n virtual servers, as the two parties emulate them.
//
// Each value of a server is the sum of two shares. A word here is this party's n shares, and then
// its shadows of the peer's shares at the t watched servers. Linear maps work on all n + t alike.
// Every flight of the peer's is compared with the shadows, whole, before anything answers it.
#pragma once

#include "leviosa/random_oles.h"
#include "leviosa/rows.h"

namespace reprise::leviosa {

using Words = std::span<const Vector>;

// Room for words, handed out in order.
class WordStore {
 public:
  WordStore(const CodeParameters& parameters, size_t capacity)
      : size_(parameters.length + parameters.watched), storage_(size_ * capacity) {}

  static size_t memory_bytes(const CodeParameters& parameters, size_t capacity) {
    return (parameters.length + parameters.watched) * capacity * sizeof(Element);
  }

  Words all() const { return words_; }
  Vector add();
  void keep_first(size_t count) { words_.resize(count); }

 private:
  size_t size_;
  Buffer<Element> storage_;
  std::vector<Vector> words_;
};

class Servers {
 public:
  Servers(Party& party, const Watchlist& watchlist, RandomOles& oles);

  // For flights of up to that many elements per server.
  static size_t memory_bytes(const Field& field, const CodeParameters& parameters, size_t elements);

  Party& party() { return party_; }

  // Client to server: the word becomes the sum of the dealers' encodings of their blocks. Its
  // shadows are valid after deliver(), which sends all padded entries in one flight.
  void deal(Who dealers, BlockKind purpose, ConstVector block, Degree degree, Vector word);
  void deliver();

  // Each server multiplies its entries, with one random OLE in each direction.
  void multiply(Words left, Words right, Words products);

  // Each server tells party 1 slope * point + intercept, with one random OLE. Party 0 dealt the
  // slopes and intercepts, and party 1 the points. Its first n entries of those become the results.
  void evaluate(Words slopes, Words intercepts, Words points);

  // Server to client: a recipient's first n entries become the servers' values.
  void open(Flight flight, Who recipients, Words words);

  // A word that both parties know, laid out to multiply others by.
  void encode_public(ConstVector block, Vector word);

 private:
  // A flight in which each server has a row of equally many elements.
  class Table {
   public:
    void resize(size_t servers, size_t row_bytes);
    MutableBytes all() const { return storage_.first(servers_ * row_bytes_); }
    MutableBytes row(size_t server) const {
      return storage_.subspan(server * row_bytes_, row_bytes_);
    }

   private:
    size_t servers_ = 0;
    size_t row_bytes_ = 0;
    Buffer<uint8_t> storage_;
  };

  Rows shares_of(Words words) const { return {words, 0, length_}; }
  Rows shadows_of(Words words) const { return {words, length_, watched_}; }
  void prepare(size_t outgoing_elements, size_t incoming_elements);
  void take_oles(size_t count);
  ConstVector expand(const Seed& seed, Stream stream);
  void mask(Vector out, ConstVector values, const Seed& seed, Stream stream);
  template <class Expect>
  void watch(size_t elements, Expect expect);

  void evaluate_as_sender(Words slopes, Words intercepts, Words points);
  void evaluate_as_receiver(Words slopes, Words intercepts, Words points);
  void write_answer(ConstVector a, ConstVector b, ConstVector delta, const Seed& seed, Vector out);

  Party& party_;
  const Watchlist& watchlist_;
  RandomOles& oles_;
  Field field_;
  size_t length_;
  size_t watched_;
  Expander expander_;

  std::vector<Vector> own_dealt_;
  std::vector<Vector> peer_dealt_;
  uint64_t own_pad_blocks_ = 0;
  uint64_t peer_pad_blocks_ = 0;
  uint64_t position_ = 0;  // of the random OLEs in use
  Buffer<Element> expanded_;
  Table outgoing_;
  Table incoming_;
};

}  // namespace reprise::leviosa

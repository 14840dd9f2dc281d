// Kerberos over TCP: each packet follows its length, in four big-endian bytes. Nothing blocks.
#pragma once

#include <poll.h>

#include <functional>
#include <string>

#include "core/files/descriptor.h"

namespace reprise::kdc {

class Stream {
 public:
  enum class State { kOpen, kEnded, kBroken };  // an ended stream may still be written to

  explicit Stream(Descriptor socket) : socket_(std::move(socket)) {}

  State state() const { return state_; }
  size_t unsent() const { return output_.size(); }
  pollfd events(bool wants_input) const;

  // Reads once, and hands over each whole packet. One over `longest` breaks the stream.
  void read(size_t longest, const std::function<void(std::string_view)>& on_packet);
  void queue(std::string_view packet);
  void flush();
  void give_up() { state_ = State::kBroken; }

 private:
  Descriptor socket_;
  State state_ = State::kOpen;
  std::string input_;
  std::string output_;
};

}  // namespace reprise::kdc

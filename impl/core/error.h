// The one exception type. Its fault decides the exit status and how the harness ranks it.
#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace reprise {

enum class Fault { kUsage, kWrongAnswer, kProtocol, kTimeout, kPeerLost, kSystem };

class Error : public std::runtime_error {
 public:
  Error(Fault fault, const std::string& message) : std::runtime_error(message), fault_(fault) {}
  Fault fault() const { return fault_; }

 private:
  Fault fault_;
};

template <class... Args>
[[noreturn]] void fail(Fault fault, fmt::format_string<Args...> message, Args&&... args) {
  throw Error(fault, fmt::format(message, std::forward<Args>(args)...));
}

// The fault as records spell it.
std::string_view name_of(Fault fault);

// What errno says, in words.
std::string last_system_error();

// Untrusted text made fit for a message: printable ASCII, and short.
std::string printable(std::string_view text);

}  // namespace reprise

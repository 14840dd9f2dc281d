// A network namespace for each host, with one cable that ends in this process's own.
#pragma once

#include <string>
#include <vector>

#include "core/files/descriptor.h"

namespace reprise::switching {

struct HostTuning {
  size_t largest_burst;
  double window_bytes;
};

struct Host {
  Descriptor name_space;
  std::string address;
  // The cable's end at the switch.
  int port;
};

class Hosts {
 public:
  // Moves this process into a new network namespace, and if that needs it, a user namespace.
  Hosts(const std::vector<std::string>& addresses, const std::vector<HostTuning>& tunings);
  Hosts(const Hosts&) = delete;
  Hosts& operator=(const Hosts&) = delete;
  // Kills every process that is still on a host.
  ~Hosts();

  const std::vector<Host>& all() const { return hosts_; }
  bool has_own_users() const { return has_own_users_; }

 private:
  std::vector<Host> hosts_;
  bool has_own_users_;
};

}  // namespace reprise::switching

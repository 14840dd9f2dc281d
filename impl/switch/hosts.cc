#include "switch/hosts.h"

#include <fcntl.h>
#include <linux/capability.h>
#include <net/if.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <set>

#include "switch/system.h"

namespace reprise::switching {
namespace {

bool write_setting(const std::string& path, const std::string& value) {
  return static_cast<bool>(std::ofstream("/proc/" + path) << value << std::flush);
}

// The user stays who they are, and `ip` inherits the right to make cables.
void enter_user_namespace() {
  const std::string user = fmt::format("{0} {0} 1", geteuid());
  const std::string group = fmt::format("{0} {0} 1", getegid());
  must(unshare(CLONE_NEWUSER | CLONE_NEWNET), "make a user namespace");
  const bool is_mapped = write_setting("self/uid_map", user) &&
                         write_setting("self/setgroups", "deny") &&
                         write_setting("self/gid_map", group);
  must(is_mapped ? 0 : -1, "use a user namespace");

  __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
  std::array<__user_cap_data_struct, 2> sets{};
  must(syscall(SYS_capget, &header, sets.data()), "read capabilities");
  sets[0].inheritable |= 1U << CAP_NET_ADMIN;
  must(syscall(SYS_capset, &header, sets.data()), "keep a capability");
  must(prctl(PR_CAP_AMBIENT, PR_CAP_AMBIENT_RAISE, CAP_NET_ADMIN, 0, 0), "keep a capability");
}

Descriptor current_namespace() {
  return Descriptor(must(open("/proc/self/ns/net", O_RDONLY), "open a network namespace"));
}

void run_ip(const std::string& commands) {
  FILE* const ip = popen("ip -batch -", "w");  // NOLINT(bugprone-command-processor): a fixed text
  must(ip ? std::fputs(commands.c_str(), ip) : -1, "start ip");
  constexpr int kNoSuchCommand = 127;
  const int status = pclose(ip);
  if (WEXITSTATUS(status) == kNoSuchCommand) fail(Fault::kSystem, "the program ip was not found");
  if (status != 0) fail(Fault::kSystem, "cannot make a veth pair");
}

// A container may forbid these. The link's probe then shows what TCP does without them.
void tune_tcp(double window_bytes) {
  const auto most = static_cast<int>(std::clamp(8 * window_bytes, 6e6, 1e9));
  write_setting("sys/net/ipv4/tcp_rmem", fmt::format("4096 131072 {}", most));
  write_setting("sys/net/ipv4/tcp_wmem", fmt::format("4096 16384 {}", most));
  // So that a lane can slow a sender down without dropping its packets.
  write_setting("sys/net/ipv4/tcp_ecn", "1");
}

}  // namespace

Hosts::Hosts(const std::vector<std::string>& addresses, const std::vector<HostTuning>& tunings)
    : has_own_users_(unshare(CLONE_NEWNET) != 0) {
  if (has_own_users_) enter_user_namespace();
  const Descriptor own = current_namespace();
  std::string ports;
  for (size_t i = 0; i < tunings.size(); ++i) {
    must(unshare(CLONE_NEWNET), "make a network namespace");
    hosts_.push_back({current_namespace(), addresses.at(i), 0});
    // With no ARP, a frame goes to its sender's hardware address, which every host has.
    run_ip(
        fmt::format("link set dev lo up\n"
                    "link add name eth0 address 02:00:00:00:00:01 gso_max_segs {} type veth"
                    " peer name port{} netns /proc/self/fd/{}\n"
                    "address add {}/24 dev eth0\n"
                    "link set dev eth0 arp off up\n",
                    tunings[i].largest_burst, i, own.get(), hosts_[i].address));
    tune_tcp(tunings[i].window_bytes);
    ports += fmt::format("link set dev port{} up\n", i);
  }
  must(setns(own.get(), CLONE_NEWNET), "leave a network namespace");
  run_ip(ports);
  for (size_t i = 0; i < hosts_.size(); ++i) {
    hosts_[i].port = static_cast<int>(if_nametoindex(fmt::format("port{}", i).c_str()));
  }
}

Hosts::~Hosts() {
  std::set<ino_t> ours;
  struct stat facts{};
  for (const Host& host : hosts_) {
    if (fstat(host.name_space.get(), &facts) == 0) ours.insert(facts.st_ino);
  }
  // Again until none is new, since one may have forked meanwhile.
  std::set<pid_t> killed;
  for (bool is_any_new = true; std::exchange(is_any_new, false);) {
    std::error_code error;
    for (std::filesystem::directory_iterator process("/proc", error), end; process != end;
         process.increment(error)) {
      const auto id = static_cast<pid_t>(std::strtol(process->path().filename().c_str(), {}, 10));
      const bool is_ours = id > 0 && stat((process->path() / "ns/net").c_str(), &facts) == 0 &&
                           ours.contains(facts.st_ino);
      if (is_ours && killed.insert(id).second) is_any_new |= kill(id, SIGKILL) == 0;
    }
  }
}

}  // namespace reprise::switching

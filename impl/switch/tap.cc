#include "switch/tap.h"

#include <arpa/inet.h>
#include <linux/filter.h>
#include <linux/if_ether.h>
#include <linux/if_packet.h>
#include <sys/mman.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>

#include "core/files/descriptor.h"
#include "switch/system.h"

namespace reprise::switching {
namespace {

// virtio_net_hdr, whose own header is not C++.
struct Offloads {
  uint8_t flags;
  uint8_t kind;
  uint16_t headers;
  uint16_t segment;
  uint16_t checksum_start;
  uint16_t checksum_offset;
};

using Filter = std::array<sock_filter, 4>;

// Keeps so many bytes of each packet, by whether one of its properties is above a limit.
Filter by_property(uint16_t mode, int32_t property, uint32_t limit, uint32_t if_above,
                   uint32_t otherwise) {
  return {{BPF_STMT(BPF_LD | BPF_W | mode, static_cast<uint32_t>(property)),
           BPF_JUMP(BPF_JMP | BPF_JGT | BPF_K, limit, 0, 1), BPF_STMT(BPF_RET | BPF_K, if_above),
           BPF_STMT(BPF_RET | BPF_K, otherwise)}};
}

template <class Value>
void set_option(int socket, int level, int name, const Value& value) {
  must(setsockopt(socket, level, name, &value, sizeof value), "set up a packet socket");
}

std::chrono::nanoseconds stamp_of(const tpacket2_hdr& slot) {
  return std::chrono::seconds(slot.tp_sec) + std::chrono::nanoseconds(slot.tp_nsec);
}

}  // namespace

void keep_offloads(int socket) { set_option(socket, SOL_PACKET, PACKET_VNET_HDR, 1); }

class Tap::Ring {
 public:
  Ring(uint16_t protocol, Filter filter, unsigned slot_bytes, unsigned blocks)
      : socket_(must(::socket(AF_PACKET, SOCK_RAW | SOCK_CLOEXEC, 0), "open a packet socket")),
        shape_{kBlockBytes, blocks, slot_bytes, kBlockBytes / slot_bytes * blocks} {
    keep_offloads(socket());
    set_option(socket(), SOL_SOCKET, SO_ATTACH_FILTER, sock_fprog{filter.size(), filter.data()});
    set_option(socket(), SOL_PACKET, PACKET_VERSION, int{TPACKET_V2});
    set_option(socket(), SOL_PACKET, PACKET_RX_RING, shape_);
    const size_t bytes = size_t{kBlockBytes} * blocks;
    void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, socket(), 0);
    must(memory == MAP_FAILED ? -1 : 0, "map a ring of packets");
    memory_ = {static_cast<uint8_t*>(memory), bytes};
    sockaddr_ll every_device{};
    every_device.sll_family = AF_PACKET;
    every_device.sll_protocol = htons(protocol);
    must(bind(socket(), reinterpret_cast<sockaddr*>(&every_device), sizeof every_device),
         "bind a packet socket");
  }
  Ring(const Ring&) = delete;
  Ring& operator=(const Ring&) = delete;
  ~Ring() { munmap(memory_.data(), memory_.size()); }

  int socket() const { return socket_.get(); }

  tpacket2_hdr& front() const {
    const size_t in_block = kBlockBytes / shape_.tp_frame_size;
    const size_t at = next_ / in_block * kBlockBytes + next_ % in_block * shape_.tp_frame_size;
    return *reinterpret_cast<tpacket2_hdr*>(&memory_[at]);
  }
  bool is_ready() const { return (std::atomic_ref(front().tp_status) & TP_STATUS_USER) != 0; }
  void pop() {
    std::atomic_ref(front().tp_status) = TP_STATUS_KERNEL;
    next_ = (next_ + 1) % shape_.tp_frame_nr;
  }

 private:
  static constexpr unsigned kBlockBytes = kMiB;

  Descriptor socket_;
  tpacket_req shape_;
  MutableBytes memory_;
  size_t next_ = 0;
};

Tap::Tap(Sees sees) : sees_(sees) {
  const auto add = [&](uint16_t protocol, Filter filter, unsigned slot_bytes, unsigned blocks) {
    rings_.push_back(std::make_unique<Ring>(protocol, filter, slot_bytes, blocks));
  };
  if (sees == Sees::kOutgoingHeaders) {
    constexpr int32_t kDirection = SKF_AD_OFF + SKF_AD_PKTTYPE;
    add(ETH_P_ALL, by_property(BPF_ABS, kDirection, PACKET_OUTGOING - 1, 160, 0), 256, 16);
  } else {
    // A ring's slots have one size, so single packets and offloaded segments each have a ring.
    add(ETH_P_IP, by_property(BPF_LEN, 0, ETH_FRAME_LEN, 0, UINT32_MAX), 1616, 24);
    add(ETH_P_IP, by_property(BPF_LEN, 0, ETH_FRAME_LEN, UINT32_MAX, 0), 65 * kKiB, 32);
  }
}

Tap::~Tap() = default;

bool Tap::take(const std::function<void(const Frame&)>& handle) {
  // Twice, since a frame may reach the first ring, and a later one the second, between two looks.
  Ring* oldest = nullptr;
  for (size_t look = 0; look < 2 * rings_.size(); ++look) {
    Ring& ring = *rings_[look % rings_.size()];
    if (ring.is_ready() && (!oldest || stamp_of(ring.front()) < stamp_of(oldest->front()))) {
      oldest = &ring;
    }
    if (!oldest && look + 1 == rings_.size()) return false;
  }

  tpacket2_hdr& slot = oldest->front();
  auto* const start = reinterpret_cast<uint8_t*>(&slot);
  const MutableBytes whole(start + slot.tp_mac - sizeof(Offloads),
                           sizeof(Offloads) + slot.tp_snaplen);
  const size_t link_header = std::min<size_t>(slot.tp_net - slot.tp_mac, slot.tp_snaplen);
  const MutableBytes ip = whole.subspan(sizeof(Offloads) + link_header);
  Offloads offloads{};
  std::memcpy(&offloads, whole.data(), sizeof offloads);
  if (sees_ == Sees::kIncomingFrames && slot.tp_snaplen < slot.tp_len) {
    ++missed_;
  } else if (const auto packet = read_packet(ip, slot.tp_len - link_header, offloads.segment)) {
    // The kernel's stamp is on the clock that can be set, so only a plausible age is taken.
    const Seconds age = std::chrono::system_clock::now().time_since_epoch() - stamp_of(slot);
    const auto* source = reinterpret_cast<sockaddr_ll*>(start + TPACKET_ALIGN(sizeof slot));
    const Clock::time_point seen = after(-std::clamp(age, Seconds(0), Seconds(0.05)));
    handle({*packet, source->sll_ifindex, seen, whole, ip});
  }
  oldest->pop();
  return true;
}

std::vector<pollfd> Tap::events() const {
  std::vector<pollfd> events;
  events.reserve(rings_.size());
  for (const auto& ring : rings_) events.push_back({ring->socket(), POLLIN, 0});
  return events;
}

uint64_t Tap::missed() {
  for (const auto& ring : rings_) {
    tpacket_stats since{};
    socklen_t size = sizeof since;
    must(getsockopt(ring->socket(), SOL_PACKET, PACKET_STATISTICS, &since, &size), "count drops");
    missed_ += since.tp_drops;
  }
  return missed_;
}

}  // namespace reprise::switching

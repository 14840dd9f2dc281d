#include "net/peers.h"

#include <algorithm>
#include <cctype>

#include "core/files/text_input.h"

namespace reprise::net {

Address parse_address(std::string_view text, std::string_view where) {
  const size_t colon = text.rfind(':');
  if (colon == std::string_view::npos) {
    fail(Fault::kUsage, "{}expected one host:port, such as 127.0.0.1:7000", where);
  }
  const std::optional<uint64_t> port = parse_unsigned(text.substr(colon + 1));
  if (!port || *port == 0 || *port > UINT16_MAX) {
    fail(Fault::kUsage, "{}the port '{}' is not a number from 1 to 65535", where,
         printable(text.substr(colon + 1)));
  }
  std::string_view host = text.substr(0, colon);
  const bool bracketed = host.starts_with('[') && host.ends_with(']');
  if (bracketed) host = host.substr(1, host.size() - 2);
  const auto is_legal = [bracketed](unsigned char c) {
    return std::isalnum(c) != 0 || c == '.' || c == '-' || c == '_' ||
           (bracketed && (c == ':' || c == '%'));
  };
  if (host.empty() || !std::all_of(host.begin(), host.end(), is_legal)) {
    fail(Fault::kUsage, "{}'{}' is not a host name or address (write IPv6 as [::1]:7000)", where,
         printable(host));
  }
  return {std::string(host), static_cast<uint16_t>(*port)};
}

std::vector<Address> read_peers(const std::filesystem::path& path) {
  constexpr size_t kMostLines = 1024;
  TextInput input(path);
  std::vector<Address> peers;
  while (input.next()) {
    const std::string where = fmt::format("{}, line {}: ", path.string(), input.line_number());
    const Address address =
        parse_address(input.fields().size() == 1 ? input.fields().front() : "", where);
    if (std::find(peers.begin(), peers.end(), address) != peers.end()) {
      input.refuse("{} is listed twice", address.text());
    }
    if (peers.size() == kMostLines) input.refuse("more than {} peers", kMostLines);
    peers.push_back(address);
  }
  return peers;
}

}  // namespace reprise::net

// The peers file: one host:port per role, in order of id.
#pragma once

#include <filesystem>
#include <vector>

#include "net/transport/socket.h"

namespace reprise::net {

// host:port. An error's message starts with `where`.
Address parse_address(std::string_view text, std::string_view where);

// Refuses a malformed or repeated address by line.
std::vector<Address> read_peers(const std::filesystem::path& path);

}  // namespace reprise::net

// Each role's key and self-signed certificate. Peers pin one another's, so there is no authority
// whose key could be lost.
#pragma once

#include <filesystem>

namespace reprise::net {

std::filesystem::path key_path(const std::filesystem::path& folder, size_t id);
std::filesystem::path certificate_path(const std::filesystem::path& folder, size_t id);

// Writes both files for ids 0 to count - 1. Without `force`, refuses if any of them exists.
void make_certificates(const std::filesystem::path& folder, size_t count, bool force);

}  // namespace reprise::net

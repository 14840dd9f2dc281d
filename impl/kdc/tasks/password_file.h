// The input of an enrolment: lines of NAME PASSWORD.
#pragma once

#include <filesystem>
#include <string>

#include "core/secrets.h"

namespace reprise::kdc {

struct Account {
  std::string name;
  Secrets<char> password;
};

// Printable ASCII without spaces or any of @ \ " # , ;
bool is_plain_name(std::string_view name);

// NAME for NAME@REALM.
std::string_view without_realm(std::string_view name, const std::string& realm);

// Skips a first line that plainly names the columns. Refuses a bad line by its number, and never
// quotes a password.
std::vector<Account> read_accounts(const std::filesystem::path& path, const std::string& realm);

}  // namespace reprise::kdc

// The file of a server's share of the database.
//
// An enrolment makes a new edition. While the three files are replaced, each server keeps the old
// edition beside the new one, so that an interruption leaves one that all three have.
#pragma once

#include <filesystem>

#include "kdc/database.h"

namespace reprise::kdc {

// What a server finds in its folder: the newest edition first. Before the first enrolment, that is
// one empty database.
std::vector<Database> read_editions(const std::filesystem::path& folder, size_t server);

[[noreturn]] void refuse_mixed_editions(const std::filesystem::path& folder);

// Every role calls this, the client with no databases.
void replace_edition(net::Mesh& mesh, const std::filesystem::path& folder, const Database* old,
                     const Database* fresh);

}  // namespace reprise::kdc

#include "kdc/tasks/database_files.h"

#include "task/key_set.h"

namespace reprise::kdc {
namespace {

namespace fs = std::filesystem;

const KeyFormat kFormat{"araki.kdc-share", 1, (kMostUsers + 1) * (1 + kLongestName + sizeof(User))};

std::string previous_file_name(size_t server) { return fmt::format("party-{}.previous", server); }

Database database_in(const KeyFile& file, const fs::path& path) {
  BinaryReader reader(file.payload, path.string());
  Database database{file.label.key_set,
                    take_name(reader),
                    reader.take<SharedBlock>(),
                    reader.take<SharedKeys>(),
                    {}};
  while (reader.left() > 0) {
    const std::string name = take_name(reader);
    database.users[name] = reader.take<User>();
  }
  return database;
}

void draft(KeySetWriter& files, const std::string& name, size_t server, const Database& database) {
  BinaryWriter writer;
  put_name(writer, database.realm);
  writer.put(database.realm_key);
  writer.put(database.ticket);
  for (const auto& [user_name, user] : database.users) {
    put_name(writer, user_name);
    writer.put(user);
  }
  write_key_file(files.draft(name, OutputFile::Access::kOwnerOnly), kFormat,
                 label_of_share(database.edition, server, kServers), bytes_of(writer.data()));
}

}  // namespace

std::vector<Database> read_editions(const fs::path& folder, size_t server) {
  std::vector<Database> editions;
  std::error_code error;
  const fs::path current = folder / share_file_name(server);
  if (fs::exists(current, error) || error) {
    editions.push_back(database_in(read_share(folder, kFormat, server, kServers), current));
  }
  const fs::path previous = folder / previous_file_name(server);
  if (fs::exists(previous, error))
    editions.push_back(database_in(read_key_file(previous, kFormat), previous));
  if (editions.empty()) editions.emplace_back();
  return editions;
}

void refuse_mixed_editions(const fs::path& folder) {
  fail(Fault::kUsage, "the servers' shares in {} are of different key sets, or one is missing",
       folder.string());
}

void replace_edition(net::Mesh& mesh, const fs::path& folder, const Database* old,
                     const Database* fresh) {
  const size_t id = mesh.id();
  std::optional<KeySetWriter> files;
  if (id != kClient) files.emplace(folder, std::vector<std::string>{}, true);
  const auto commit = [&](const std::string& name, const Database* database) {
    if (files) draft(*files, name, id, *database);
    files ? files->commit(mesh) : mesh.barrier();
  };
  commit(previous_file_name(id), old);
  commit(share_file_name(id), fresh);
  mesh.barrier();
  if (files) fs::remove(folder / previous_file_name(id));
}

}  // namespace reprise::kdc

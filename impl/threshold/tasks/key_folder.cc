#include "threshold/tasks/key_folder.h"

#include "core/binary.h"

namespace reprise::threshold {
namespace {

namespace fs = std::filesystem;

struct PayloadHeader {
  std::array<char, 8> variant;
  uint64_t bits;
};

KeyFormat format_of(Scheme scheme) {
  return {scheme == Scheme::kLwe ? "threshold.lwe-share" : "threshold.elgamal-share", 1, 16 * kKiB};
}

KeyShare share_in(const KeyFile& file, const fs::path& path) {
  BinaryReader reader(file.payload, path.string());
  const auto header = reader.take<PayloadHeader>();
  const Bytes secret = reader.take_bytes(reader.left());
  return {file.label,
          {header.variant.data(), strnlen(header.variant.data(), header.variant.size())},
          header.bits,
          {secret.begin(), secret.end()}};
}

template <class PublicKey>
Digest key_set_in(const fs::path& path) {
  PublicKey key;
  read_public_key(path, key);
  return key_set_of(key);
}

Scheme scheme_of_share(const fs::path& path) {
  try {
    read_key_file(path, format_of(Scheme::kLwe));
    return Scheme::kLwe;
  } catch (const Error&) {
    // It may be damaged, and then reading it as the right kind says so.
    return is_there(path.parent_path() / public_file_name(Scheme::kElGamal)) ||
                   !is_there(path.parent_path() / public_file_name(Scheme::kLwe))
               ? Scheme::kElGamal
               : Scheme::kLwe;
  }
}

}  // namespace

std::string public_file_name(Scheme scheme) {
  return scheme == Scheme::kLwe ? "public.json" : "public.pem";
}

void write_share(KeySetWriter& writer, Scheme scheme, const KeyShare& share) {
  PayloadHeader header{{}, share.bits};
  share.variant.copy(header.variant.data(), header.variant.size());
  Values<uint8_t> payload(sizeof header);
  std::memcpy(payload.data(), &header, sizeof header);
  append(payload, share.secret);
  writer.draft_share(format_of(scheme), share.label, payload);
}

KeyShare read_key_share(const fs::path& folder, Scheme scheme, size_t party, size_t parties,
                        const std::string& variant, size_t bits) {
  const fs::path path = folder / share_file_name(party);
  KeyShare share = share_in(read_share(folder, format_of(scheme), party, parties), path);
  const fs::path public_path = folder / public_file_name(scheme);
  if (is_there(public_path) &&
      share.label.key_set != (scheme == Scheme::kLwe ? key_set_in<Lwe::PublicKey>(public_path)
                                                     : key_set_in<Point>(public_path))) {
    fail(Fault::kUsage, "{} is a share of another key than {}", path.string(),
         public_path.string());
  }
  if (share.variant != variant) {
    fail(Fault::kUsage, "{} is a share of --variant {}, not of --variant {}", path.string(),
         printable(share.variant), variant);
  }
  if (scheme == Scheme::kLwe && share.bits != bits) {
    fail(Fault::kUsage, "{} is a share of a key for --bits {}, not for --bits {}", path.string(),
         share.bits, bits);
  }
  return share;
}

GivenOptions options_of_keys(const GivenOptions& given, std::optional<Scheme> scheme) {
  const std::optional<fs::path> path = any_share(given);
  if (!path) return {};
  if (!scheme) scheme = scheme_of_share(*path);
  const KeyShare share = share_in(read_key_file(*path, format_of(*scheme)), *path);
  GivenOptions implied = {{"scheme", scheme == Scheme::kLwe ? "lwe" : "elgamal"},
                          {"parties", std::to_string(share.label.parties)},
                          {"variant", share.variant}};
  if (scheme == Scheme::kLwe) implied["bits"] = std::to_string(share.bits);
  return implied;
}

}  // namespace reprise::threshold

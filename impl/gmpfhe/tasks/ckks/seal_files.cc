#include "gmpfhe/tasks/ckks/seal_files.h"

#include <algorithm>
#include <cmath>

#include "core/binary.h"
#include "core/files/input_file.h"
#include "gmpfhe/tasks/ckks/decompress.h"

namespace reprise::gmpfhe::ckks {
namespace {

namespace fs = std::filesystem;

constexpr uint16_t kMagic = 0xa15e;
constexpr std::string_view kHeaderStart = "\x5e\xa1\x10";  // the magic, and the header's size
constexpr uint8_t kMajor = 4;
constexpr uint8_t kLatestMinor = 4;
constexpr uint8_t kCkks = 2;
constexpr size_t kFramingBytes = 256;  // more than the fields around one ciphertext
constexpr size_t kMostParts = 3;

enum Compression : uint8_t { kNone, kZlib, kZstd };

// It starts every object, those within others too.
struct Header {
  uint16_t magic;
  uint8_t header_bytes;
  uint8_t major;
  uint8_t minor;
  uint8_t compression;
  uint16_t reserved;
  uint64_t bytes;  // with the header
};

Header take_header(BinaryReader& reader) {
  const auto header = reader.take<Header>();
  if (header.magic != kMagic) fail(Fault::kUsage, "{} is not a file of SEAL", reader.source());
  if (header.major != kMajor || header.minor > kLatestMinor) {
    fail(Fault::kUsage, "{} is from SEAL {}.{}, and this release reads {}.0 to {}.{}",
         reader.source(), header.major, header.minor, kMajor, kMajor, kLatestMinor);
  }
  if (header.header_bytes != sizeof header || header.bytes < sizeof header ||
      header.compression > kZstd) {
    fail(Fault::kUsage, "{} has a damaged header", reader.source());
  }
  return header;
}

// The body of an object within another, which SEAL never compresses.
BinaryReader take_object(BinaryReader& reader) {
  const Header header = take_header(reader);
  if (header.compression != kNone) fail(Fault::kUsage, "{} is damaged", reader.source());
  return {reader.take_bytes(header.bytes - sizeof header), reader.source()};
}

// Names the wrappings in which SEAL's objects are often passed on.
void refuse_wrapped(std::string_view content, const std::string& name) {
  if (content.starts_with(kHeaderStart)) return;
  const std::string_view head = content.substr(0, 64);
  const auto is_in = [&](std::string_view alphabet) {
    return head.size() == 64 && head.find_first_not_of(alphabet) == std::string::npos;
  };
  const auto refuse = [&](std::string_view cause) { fail(Fault::kUsage, "{} is {}", name, cause); };
  if (head.starts_with("\x1f\x8b")) refuse("gzipped; unpack it first");
  if (is_in("0123456789abcdefABCDEF \r\n")) refuse("hexadecimal text; decode it first: xxd -r -p");
  if (head.find("XqEQ") != std::string::npos ||  // kHeaderStart in base64
      is_in("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/-_\r\n")) {
    refuse("base64 text; decode it first: base64 -d");
  }
  // TenSEAL's messages start with their first field, which is a number or a list.
  if (head.find(kHeaderStart) != std::string::npos && (head[0] == '\x08' || head[0] == '\x0a')) {
    refuse(
        "wrapped in a protocol buffer, as by TenSEAL's serialize(); save the SEAL object itself, "
        "as with tenseal.sealapi and vector.ciphertext()[0].save(PATH)");
  }
}

// Gives `parse` the body of the file's object, which may have `limit` bytes.
template <class Parse>
auto parse_file(const fs::path& path, size_t limit, Parse parse) {
  const std::string name = path.string();
  const Buffer<uint8_t> content = read_whole_file(path, limit + limit / 64);
  refuse_wrapped(text_of(content), name);
  BinaryReader file(content, name);
  const Header header = take_header(file);
  const Bytes stored = file.take_bytes(header.bytes - sizeof header);
  const std::string_view rest = text_of(file.take_bytes(file.left()));
  if (rest.starts_with(kHeaderStart)) {
    fail(Fault::kUsage, "{} holds two or more ciphertexts or keys; save each to its own file",
         name);
  }
  if (!rest.empty()) {
    fail(Fault::kUsage, "{} is oversized: {} bytes follow its end", name, rest.size());
  }
  std::vector<uint8_t> expanded;
  if (header.compression == kZlib) expanded = decompress_zlib(stored, limit, name);
  if (header.compression == kZstd) expanded = decompress_zstd(stored, limit, name);
  BinaryReader body(header.compression == kNone ? stored : Bytes(expanded), name);
  auto result = parse(body);
  body.expect_end();
  return result;
}

size_t take_level(BinaryReader& body, const Ring& ring, const char* kind) {
  const auto level = body.take<LevelId>();
  for (size_t limbs = 1; limbs <= ring.key_limbs(); ++limbs) {
    if (level == ring.level(limbs)) return limbs;
  }
  fail(Fault::kUsage, "{} is for other parameters than the key set's, {}, or is not a {}",
       body.source(), ring.parameters().text(), kind);
}

seal::Ciphertext take_members(BinaryReader& body, const Ring& ring, size_t limbs) {
  const std::string& name = body.source();
  const auto is_points = body.take<uint8_t>();
  const auto parts = body.take<uint64_t>();
  const auto degree = body.take<uint64_t>();
  const auto stated_limbs = body.take<uint64_t>();
  const auto scale = body.take<double>();
  const auto correction = body.take<uint64_t>();
  if (is_points != 1 || degree != ring.degree() || stated_limbs != limbs || correction != 1) {
    fail(Fault::kUsage, "{} is damaged, or is not a ciphertext of CKKS", name);
  }
  if (parts < 2 || parts > kMostParts) {
    fail(Fault::kUsage, "{} has {} polynomials, and must have 2 or 3", name, parts);
  }
  double modulus_bits = 0;
  for (size_t j = 0; j < limbs; ++j) modulus_bits += std::log2(ring.prime(j));
  if (!std::isnormal(scale) || scale < 0 || std::log2(scale) >= modulus_bits) {
    fail(Fault::kUsage, "{} has the scale {:g}, which its modulus cannot hold", name, scale);
  }

  BinaryReader array = take_object(body);
  const auto words = array.take<uint64_t>();
  if (parts == 2 && words == limbs * degree) {
    fail(Fault::kUsage,
         "{} is seeded, so it was made with a whole secret key and not with this set", name);
  }
  if (words != parts * limbs * degree) fail(Fault::kUsage, "{} is damaged", name);
  const Bytes data = array.take_bytes(words * sizeof(uint64_t));
  array.expect_end();

  seal::Ciphertext ciphertext = ring.blank_ciphertext(limbs, scale, parts);
  std::copy(data.begin(), data.end(), mutable_bytes_of(words_of(ciphertext)).begin());
  for (size_t part = 0; part < parts; ++part) {
    if (!ring.is_reduced(part_of(ciphertext, part))) {
      fail(Fault::kUsage, "{} is damaged: a coefficient exceeds its prime", name);
    }
  }
  return ciphertext;
}

seal::PublicKey take_key_row(BinaryReader& body, const Ring& ring) {
  seal::PublicKey row;
  row.data() = take_members(body, ring, take_level(body, ring, "key"));
  if (row.data().coeff_modulus_size() != ring.key_limbs() || row.data().size() != 2) {
    fail(Fault::kUsage, "{} is not a key", body.source());
  }
  return row;
}

uint64_t take_modulus(BinaryReader& body) {
  BinaryReader object = take_object(body);
  const auto value = object.take<uint64_t>();
  object.expect_end();
  return value;
}

}  // namespace

void refuse_unsupported(const RingParameters& parameters, const std::string& name) {
  const auto fits = [](uint64_t prime) { return prime >> 29 != 0 && prime >> 60 == 0; };
  const std::vector<uint64_t>& primes = parameters.primes;
  if (!is_degree(parameters.degree) || primes.size() < 2 ||
      primes.size() > RingParameters::kMostPrimes ||
      !std::all_of(primes.begin(), primes.end(), fits)) {
    fail(Fault::kUsage, "{} has parameters that no key set can have", name);
  }
}

RingParameters read_parameters(const fs::path& path) {
  return parse_file(path, 16 * kKiB, [](BinaryReader& body) {
    if (body.take<uint8_t>() != kCkks) {
      fail(Fault::kUsage, "{} does not hold parameters of CKKS", body.source());
    }
    RingParameters parameters{body.take<uint64_t>(), {}};
    for (auto left = body.take<uint64_t>(); left > 0; --left) {
      parameters.primes.push_back(take_modulus(body));
    }
    take_modulus(body);  // of the plaintext, which CKKS does not have
    refuse_unsupported(parameters, body.source());
    return parameters;
  });
}

seal::Ciphertext read_ciphertext(const fs::path& path, const Ring& ring) {
  // Wide enough that a ciphertext for any other parameters is refused as that.
  constexpr size_t kLimit = 32 * kMiB;
  return parse_file(path, kLimit, [&](BinaryReader& body) {
    const size_t limbs = take_level(body, ring, "ciphertext");
    if (limbs == ring.key_limbs()) {
      fail(Fault::kUsage, "{} is a key, not a ciphertext", body.source());
    }
    return take_members(body, ring, limbs);
  });
}

seal::PublicKey read_public_key(const fs::path& path, const Ring& ring) {
  return parse_file(path, 2 * ring.parameters().polynomial_bytes() + kFramingBytes,
                    [&](BinaryReader& body) { return take_key_row(body, ring); });
}

void read_switching_keys(const fs::path& path, const Ring& ring, seal::KSwitchKeys& keys) {
  const RingParameters& parameters = ring.parameters();
  const size_t key_bytes =
      parameters.switching_key_bytes() + parameters.data_primes() * kFramingBytes;
  const size_t limit = kMostRotations * key_bytes + ring.degree() * sizeof(uint64_t);
  keys.data() = parse_file(path, limit, [&](BinaryReader& body) {
    const size_t limbs = take_level(body, ring, "key");
    const auto places = body.take<uint64_t>();
    if (limbs != ring.key_limbs() || places > ring.degree()) {
      fail(Fault::kUsage, "{} does not hold switching keys", body.source());
    }
    std::vector<std::vector<seal::PublicKey>> found(places);
    for (std::vector<seal::PublicKey>& key : found) {
      const auto rows = body.take<uint64_t>();
      if (rows != 0 && rows != parameters.data_primes()) {
        fail(Fault::kUsage, "{} is damaged", body.source());
      }
      while (key.size() < rows) {
        BinaryReader row = take_object(body);
        key.push_back(take_key_row(row, ring));
        row.expect_end();
      }
    }
    return found;
  });
  keys.parms_id() = ring.level(ring.key_limbs());
}

}  // namespace reprise::gmpfhe::ckks

#include "kdc/enctype.h"

#include <gtest/gtest.h>
#include <openssl/core_names.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>

#include <fstream>
#include <set>

#include "araki/rings.h"
#include "core/hex.h"
#include "core/openssl.h"
#include "kdc/circuits.h"
#include "testing/pin.h"
#include "testing/roles.h"
#include "testing/support.h"

namespace reprise::kdc {
namespace {

std::string from_hex(std::string_view digits) {
  std::string bytes(digits.size() / 2, '\0');
  decode_hex(digits, mutable_bytes_of(bytes));
  return bytes;
}

Block block_of(std::string_view digits) {
  Block block;
  decode_hex(digits, block);
  return block;
}

std::string openssl_cts(const Block& key, const std::string& text) {
  const Owned<EVP_CIPHER, EVP_CIPHER_free> cipher(
      EVP_CIPHER_fetch(nullptr, "AES-128-CBC-CTS", nullptr));
  const Owned<EVP_CIPHER_CTX, EVP_CIPHER_CTX_free> context(EVP_CIPHER_CTX_new());
  std::string mode = "CS3";
  const std::array parameters = {
      OSSL_PARAM_construct_utf8_string(OSSL_CIPHER_PARAM_CTS_MODE, mode.data(), 0),
      OSSL_PARAM_construct_end()};
  std::string out = text;
  int size = 0;
  require_openssl(EVP_EncryptInit_ex2(context.get(), cipher.get(), key.data(), Block{}.data(),
                                      parameters.data()) == 1 &&
                  EVP_EncryptUpdate(context.get(), mutable_bytes_of(out).data(), &size,
                                    bytes_of(text).data(), static_cast<int>(text.size())) == 1);
  return out;
}

std::string openssl_mac(const Block& key, const std::string& text) {
  std::string mac(kDigestBytes, '\0');
  HMAC(EVP_sha1(), key.data(), sizeof key, bytes_of(text).data(), text.size(),
       mutable_bytes_of(mac).data(), nullptr);
  return mac.substr(0, kMacBytes);
}

// Every server draws the same sharing, and keeps its part.
void share_into(Bytes value, size_t server, std::mt19937_64& generator, MutableBytes x,
                MutableBytes a) {
  for (size_t i = 0; i < value.size(); ++i) {
    const uint64_t masks = generator();
    const auto own =
        share(Z2{}, value[i], static_cast<uint8_t>(masks), static_cast<uint8_t>(masks >> 8));
    x[i] = own[server].x;
    a[i] = own[server].a;
  }
}

struct Sample {
  Block cipher_key;
  Block mac_key;
  std::string text;
  std::string ciphertext;
};

void on_three_servers(const std::function<void(BlockEngine&, size_t)>& work) {
  testing::run_roles(testing::loopback_setups(kServers), [&](net::Mesh& mesh) {
    BlockEngine engine(mesh, testing::prg(), kChunk);
    engine.set_up_randomness(Randomness::kPrf);
    work(engine, mesh.id());
  });
}

// Seals the samples, and opens them again with one bit of the first one's MAC flipped.
void expect_round_trip(const std::vector<Sample>& samples) {
  const std::mt19937_64 common = testing::seeded_generator();
  on_three_servers([&](BlockEngine& engine, size_t id) {
    std::mt19937_64 generator = common;
    std::vector<SharedKeys> keys(samples.size());
    std::vector<Message> messages(samples.size());
    std::vector<Message*> all;
    for (size_t i = 0; i < samples.size(); ++i) {
      const UsageKeys whole =
          prepare_keys(samples[i].cipher_key, samples[i].mac_key, Isa::kPortable);
      share_into(bytes_of(std::span(&whole, 1)), id, generator,
                 mutable_bytes_of(std::span(&keys[i].x, 1)),
                 mutable_bytes_of(std::span(&keys[i].a, 1)));
      messages[i] = {&keys[i], share_public(bytes_of(samples[i].text))};
      share_into(bytes_of(samples[i].text), id, generator, messages[i].text.x, messages[i].text.a);
      all.push_back(&messages[i]);
    }
    add_macs(engine, all);
    encrypt_texts(engine, all);
    for (size_t i = 0; i < samples.size(); ++i) {
      append(messages[i].text, messages[i].mac, 0, kMacBytes);
      std::string sealed = engine.open(messages[i].text);
      EXPECT_EQ(sealed, samples[i].ciphertext + openssl_mac(samples[i].mac_key, samples[i].text))
          << samples[i].text.size() << " bytes";
      if (i == 0) sealed.back() ^= 1;
      messages[i] = message_of(keys[i], bytes_of(sealed));
    }
    decrypt_texts(engine, all);
    add_macs(engine, all);
    const std::vector<bool> verdicts = macs_are_zero(engine, all);
    for (size_t i = 0; i < samples.size(); ++i) {
      EXPECT_EQ(engine.open(messages[i].text), samples[i].text);
      EXPECT_EQ(verdicts[i], i != 0);
    }
  });
}

TEST(Enctype, MatchesOpensslAtEveryLength) {
  auto generator = testing::seeded_generator();
  std::vector<Sample> samples;
  for (size_t size = sizeof(Block); size <= 130; ++size) {
    Sample& sample = samples.emplace_back(Sample{{}, {}, std::string(size, '\0'), {}});
    testing::fill_randomly(generator, sample.cipher_key);
    testing::fill_randomly(generator, sample.mac_key);
    testing::fill_randomly(generator, mutable_bytes_of(sample.text));
    sample.ciphertext = openssl_cts(sample.cipher_key, sample.text);
  }
  expect_round_trip(samples);
}

TEST(Enctype, MatchesTheVectorsOfRfc3962) {
  const char* folder = std::getenv("REPRISE_PUBLIC_FILES");
  std::ifstream file(std::string(folder != nullptr ? folder : "") + "/aes-cts/rfc3962.txt");
  if (!file) GTEST_SKIP() << "the public test files are absent";
  std::vector<Sample> samples;
  for (std::string line; std::getline(file, line);) {
    const std::string value = line.substr(line.rfind(' ') + 1);
    if (line.starts_with("KEY")) samples.push_back({block_of(value), {}, {}, {}});
    if (line.starts_with("PLAINTEXT")) samples.back().text = from_hex(value);
    if (line.starts_with("CIPHERTEXT")) samples.back().ciphertext = from_hex(value);
  }
  ASSERT_EQ(samples.size(), 6U);
  expect_round_trip(samples);
}

TEST(Enctype, RandomBlocksAreUniformAndHiddenFromEachServer) {
  on_three_servers([](BlockEngine& engine, size_t /*id*/) {
    SharedBytes shares;
    for (const SharedBlock& block : engine.random_blocks(2048)) append(shares, block);
    const std::string values = engine.open(shares);
    // Against each thing that a server holds, the value must still look uniform.
    for (const unsigned held : {0, 1, 2, 3}) {
      std::vector<size_t> counts(256);
      for (size_t i = 0; i < values.size(); ++i) {
        ++counts[bytes_of(values)[i] ^ (held & 1) * shares.x[i] ^ (held >> 1) * shares.a[i]];
      }
      EXPECT_TRUE(testing::looks_uniform(counts)) << held;
    }
  });
}

// A login's own messages hold the time of day, so its steps are pinned here.
TEST(Enctype, SendsWhatIsPinned) {
  std::array<std::string, kServers> hashes;
  testing::run_roles(testing::loopback_setups(kServers), [&](net::Mesh& mesh) {
    testing::Pin pin(mesh.id());
    BlockEngine engine(mesh, pin.prg(), kChunk);
    engine.set_up_randomness(Randomness::kPrf);
    const SharedKeys keys{};
    Message message = message_of(keys, std::array<uint8_t, 50>{});
    const std::array all = {&message};
    decrypt_texts(engine, all);
    add_macs(engine, all);
    macs_are_zero(engine, all);
    message.mac = engine.random_blocks(1).front();
    encrypt_texts(engine, all);
    engine.open_to_first(message.text);
    hashes[mesh.id()] = pin.hash();
  });
  EXPECT_EQ(hashes[0] + ' ' + hashes[1] + ' ' + hashes[2],
            "8d84095ce2d8ee7f 7c726ca2396c9b0e d8b19fd8dbeae8ec");
}
TEST(Enctype, Sha1IsFarShallowerThanWithRippleAdders) {
  EXPECT_LT(make_schedule(sha1_circuit()).and_depth(), 2165U / 3);
}

}  // namespace
}  // namespace reprise::kdc

#include <gtest/gtest.h>

#include <algorithm>

#include "core/aes.h"
#include "core/files/output_file.h"
#include "core/hash.h"
#include "core/hex.h"
#include "core/random.h"
#include "testing/support.h"

namespace reprise {
namespace {

using namespace std::string_literals;
using testing::contains;
using testing::error_of;
using testing::TemporaryFolder;

TEST(Prg, IsAesOfTheCounterOnEveryTier) {
  auto generator = testing::seeded_generator();
  Seed seed;
  testing::fill_randomly(generator, seed);
  std::vector<Block> stream(8192);
  for (size_t i = 0; i < stream.size(); ++i) {
    stream[i] = {static_cast<uint8_t>(i), static_cast<uint8_t>(i >> 8)};
  }
  Aes128(seed).encrypt(stream);

  for (const Isa isa : supported_isas()) {
    Prg prg(seed, isa);
    Bytes unused = bytes_of(stream);
    for (const size_t size : {0, 1, 16, 17, 127, 512, 513, 9216, 1000, 4096, 20000, 48, 30000}) {
      std::vector<uint8_t> filled(size, 0x5a);
      prg.fill(filled);
      EXPECT_TRUE(std::equal(filled.begin(), filled.end(), unused.begin())) << name_of(isa) << size;
      unused = unused.subspan(16 * divide_up(size, 16));

      std::vector<uint8_t> mixed(size / 2, 0x5a);
      prg.xor_into(mixed);
      for (uint8_t& byte : mixed) byte ^= 0x5a;
      EXPECT_TRUE(std::equal(mixed.begin(), mixed.end(), unused.begin())) << name_of(isa) << size;
      unused = unused.subspan(16 * divide_up(size / 2, 16));
    }
  }
}

TEST(Prg, SeedsAreFresh) { EXPECT_NE(random_seed(), random_seed()); }

TEST(Hash, MatchesFips180) {
  EXPECT_EQ(to_hex(sha256(bytes_of("abc"s))),
            "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

TEST(Hex, TakesEitherCaseAndAPrefix) {
  std::array<uint8_t, 4> number{};
  decode_hex(hex_digits("0XaBc9F").value(), number);
  EXPECT_EQ(to_hex(number), "000abc9f");
  for (const char* bad : {"", "0x", "12g", "-1", "1 2", "@", "`", "\x10"}) {
    EXPECT_FALSE(hex_digits(bad)) << bad;
  }
}

TEST(OutputFile, AppearsWholeOrNotAtAll) {
  const TemporaryFolder folder;
  const auto path = folder.write("out", "old");
  OutputFile(path).write(std::string(2 * kMiB, 'x'));
  EXPECT_EQ(folder.read("out"), "old");

  OutputFile file(path, OutputFile::Access::kOwnerOnly);
  file.write("new");
  EXPECT_EQ(folder.read("out"), "old");
  file.commit();
  EXPECT_EQ(folder.read("out"), "new");
  EXPECT_EQ(std::filesystem::status(path).permissions(), std::filesystem::perms{0600});
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
  EXPECT_PRED2(contains, error_of([&] { OutputFile{folder.path() / "no" / "out"}; }),
               "usage: cannot write");
}

}  // namespace
}  // namespace reprise

#include <gtest/gtest.h>

#include <cmath>

#include "leviosa/algebra/expander.h"
#include "leviosa/kernels/ring.h"
#include "leviosa/ole/ot_ole.h"
#include "leviosa/ole/ring_ole.h"
#include "testing/support.h"

namespace reprise::leviosa {
namespace {

using Message = std::vector<uint8_t>;

struct Batch {
  Batch(const Field& field, size_t count) : prime(field.prime()), a(count), b(count), x(count) {
    Coins coins(field, random_seed());
    for (auto* inputs : {&a, &b, &x}) coins.draw(*inputs);
  }

  std::array<Message, 3> run(PassiveOle& ole) const {
    const PassiveOle::Sizes sizes = ole.message_bytes(a.size());
    Message invitation(sizes.invitation);
    Message request(sizes.request);
    Message reply(sizes.reply);
    std::vector<Element> results(a.size());
    ole.invite(sender, invitation);
    ole.request(receiver, x, invitation, request);
    ole.reply(sender, a, b, request, reply);
    ole.finish(receiver, x, invitation, reply, results);
    size_t wrong = 0;
    for (size_t i = 0; i < a.size(); ++i) wrong += results[i] != (Wide{a[i]} * x[i] + b[i]) % prime;
    EXPECT_EQ(wrong, 0);
    return {invitation, request, reply};
  }

  uint64_t prime;
  std::vector<Element> a;
  std::vector<Element> b;
  std::vector<Element> x;
  Seed sender = random_seed();
  Seed receiver = random_seed();
};

// Right answers, the same bytes on every tier, and other bytes from other coins.
template <class Make>
void check_back_end(uint64_t prime, size_t count, Make make) {
  const Field plain(prime, Isa::kPortable);
  Batch batch(plain, count);
  const auto messages = batch.run(*make(plain));
  for (const Isa isa : supported_isas()) {
    EXPECT_TRUE(batch.run(*make(Field(prime, isa))) == messages) << name_of(isa);
  }
  batch.sender = random_seed();
  EXPECT_TRUE(batch.run(*make(plain))[2] != messages[2]);
  batch.receiver = random_seed();
  EXPECT_TRUE(batch.run(*make(plain))[1] != messages[1]);
}

TEST(RingOle, IsRightInEveryRing) {
  for (const uint64_t prime : {kPrime20, kPrime25, kPrime64}) {
    for (const double privacy : {22, 53, 140}) {
      const RingShape shape = RingShape::choose(Field(prime, Isa::kPortable), privacy);
      check_back_end(prime, privacy == 22 ? 5 : shape.degree,
                     [&](const Field& field) { return make_ring_ole(field, shape, Seed{1}); });
    }
  }
}

TEST(OtOle, IsRight) {
  for (const uint64_t prime : {kPrime25, kPrime64}) {
    check_back_end(prime, 300, [](const Field& field) { return make_ot_ole(field, Seed{1}); });
  }
}

// Decrypts by schoolbook multiplication. The plaintext is zero, so the phase is all noise.
double largest_noise(const RingShape& shape) {
  const Field field(kPrime25, select_isa());
  Batch batch(field, shape.degree);
  batch.x = batch.b = std::vector<Element>(shape.degree);
  const Message reply = batch.run(*make_ring_ole(field, shape, Seed{1}))[2];

  Bytes unread = reply;
  const auto fraction_of = [&](unsigned bits) {
    std::vector<uint64_t> fraction(shape.degree);
    std::vector<uint32_t> digits(shape.degree);
    for (unsigned done = 0; done < bits; done += 19) {
      const unsigned size = std::min(19U, bits - done);
      unpack_lanes(field.isa(), unread, size, digits);
      unread = unread.subspan(shape.degree / 8 * size);
      for (size_t i = 0; i < digits.size(); ++i) {
        fraction[i] += uint64_t{digits[i]} << (64 - done - size);
      }
    }
    return fraction;
  };
  const std::vector<uint64_t> d0 = fraction_of(28);
  const std::vector<uint64_t> d1 = fraction_of(36);
  std::vector<uint32_t> key(shape.degree);
  Prg coins(batch.receiver, field.isa());
  sample_ternary(field.isa(), coins, key);

  double largest = 0;
  for (size_t i = 0; i < 300; ++i) {
    uint64_t phase = d0[i];
    for (size_t j = 0; j < shape.degree; ++j) {
      const uint64_t term = d1[(i - j) % shape.degree] * (uint64_t{key[j]} - kTernaryBias);
      phase += j <= i ? term : -term;
    }
    const auto noise = static_cast<double>(static_cast<int64_t>(phase));
    largest = std::max(largest, std::abs(std::ldexp(noise, -64)) * kPrime25);
  }
  return largest;
}

TEST(RingOle, TheFloodFillsMuchOfWhatDecryptionTolerates) {
  RingShape shape = RingShape::choose(Field(kPrime25, Isa::kPortable), 53);
  EXPECT_GT(largest_noise(shape), 0.125);
  EXPECT_LT(largest_noise(shape), 0.4);
  shape.flood_bits = 1;
  EXPECT_LT(largest_noise(shape), 0.125);
}

TEST(RingOle, FractionsRoundToTheNearest) {
  const std::vector<uint32_t> primes{1073643521, 1048583, 33538049, 1073479681};
  auto generator = testing::seeded_generator();
  for (const Isa isa : supported_isas()) {
    for (const unsigned bits : {23, 28, 36, 38, 67, 75}) {
      Fractions fractions(isa, 512, bits);
      fractions.clear();
      std::vector<Wide> errors(512);
      for (const uint32_t prime : primes) {
        std::vector<uint32_t> numerators(512, prime - 1);
        for (size_t i = 1; i < 512; ++i) numerators[i] = generator() % prime;
        fractions.add(numerators, prime);
        for (size_t i = 0; i < 512; ++i) errors[i] += ~Wide{0} / prime * numerators[i];
      }
      fractions.round();
      for (size_t i = 0; i < 512; ++i) {
        for (size_t digit = 0, shift = 128; digit < fractions.digit_count(); ++digit) {
          shift -= fractions.bits_of(digit);
          errors[i] -= Wide{fractions.digit(digit)[i]} << shift;
        }
        const auto error = static_cast<double>(std::min(errors[i], -errors[i]));
        ASSERT_LT(std::ldexp(error, static_cast<int>(bits) - 128), 0.52);
      }
    }
  }
}

TEST(RingOle, KeysAndErrorsHaveTheirDistributions) {
  Prg coins(random_seed(), select_isa());
  std::vector<uint32_t> words(100'000);
  std::vector<uint32_t> scratch(words.size());
  sample_ternary(select_isa(), coins, words);
  std::vector<size_t> counts(3);
  for (const uint32_t word : words) ++counts.at(word);
  EXPECT_TRUE(testing::looks_uniform(counts));

  sample_error(select_isa(), coins, scratch, words);
  double mean = 0;
  double variance = 0;
  for (const uint32_t word : words) {
    const double error = static_cast<double>(word) - kErrorBias;
    mean += error / 1e5;
    variance += error * error / 1e5;
  }
  EXPECT_NEAR(mean, 0, 0.07);
  EXPECT_NEAR(variance, 10.5, 0.35);
}

TEST(RingOle, TheModulusIsThePapersAt64Bits) {
  EXPECT_NEAR(RingShape::choose(Field(kPrime20, Isa::kPortable), 64).modulus_bits(), 127, 0.5);
}

TEST(PassiveOle, MalformedRequestsAreRefused) {
  const Field field(kPrime25, select_isa());
  const std::vector<Element> inputs(3);
  for (const auto& ole :
       {make_ring_ole(field, RingShape::choose(field, 40), Seed{}), make_ot_ole(field, Seed{})}) {
    Message reply(ole->message_bytes(3).reply);
    const Message request(ole->message_bytes(3).request, 0xff);
    EXPECT_PRED2(testing::contains,
                 testing::error_of([&] { ole->reply(Seed{}, inputs, inputs, request, reply); }),
                 "protocol: ");
  }
}

}  // namespace
}  // namespace reprise::leviosa

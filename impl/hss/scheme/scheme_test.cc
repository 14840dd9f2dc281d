#include <gtest/gtest.h>

#include <set>

#include "hss/rms/formula.h"
#include "hss/rms/program_text.h"
#include "hss/scheme/codec.h"
#include "hss/scheme/two_party.h"
#include "testing/roles.h"
#include "testing/support.h"

namespace reprise::hss {
namespace {

using KeyPair = std::array<EvaluationKey, 2>;
using testing::contains;
using testing::error_of;

const Group& paper_group() { return Group::of_size(1536); }

Program parsed(const std::string& text) {
  const testing::TemporaryFolder folder;
  return read_program(folder.write("p.rms", text));
}

// Outputs modulo 2 would hide a wrong sign.
Program arithmetic() {
  return parsed(
      "rms 1\ninput a\ninput b\ninput n -2 1\n"
      "y = a * b\ny = b * y\nz = n * y\nz = z - a\nz = n * z\nw = 3 * z\nw = w + 5\n"
      "output w mod 1000\noutput y mod 7\n");
}

Answer arithmetic_answer(int64_t a, int64_t b, int64_t n) {
  return {Integer((3 * n * (n * a * b - a) + 1005) % 1000), Integer(a * b)};
}

std::array<OutputShare, 2> shares_of(const KeyPair& keys, const EvaluationPlan& plan,
                                     const EncryptedInputs& inputs, Precision precision,
                                     size_t nonce) {
  std::array<OutputShare, 2> shares;
  for (const size_t id : {0, 1}) {
    // The servers need agree on neither tier nor window.
    shares[id] =
        ShareEvaluator(keys[id], inputs, {precision, 1 + id},
                       id == 0 ? select_isa() : supported_isas()[supported_isas().size() / 2])
            .run(plan, bytes_of(std::to_string(nonce)));
  }
  return shares;
}

std::optional<Answer> answer_of(const KeyPair& keys, const EvaluationPlan& plan,
                                const EncryptedInputs& inputs, Precision precision,
                                size_t nonce = 0) {
  const auto shares = shares_of(keys, plan, inputs, precision, nonce);
  return decode(keys[0].public_key.parameters.group(), plan.program, shares[0], shares[1]);
}

// Through the codec, and with new nonces until there is no flag.
Answer sure_answer(const KeyPair& keys, Encryptor encryptor, const EvaluationPlan& plan,
                   bool secret_key, const Integers& values) {
  const KeyParameters& parameters = keys[0].public_key.parameters;
  const InputLayout layout(plan.program, secret_key);
  BinaryWriter out;
  put(out, parameters, encrypt_inputs(encryptor, layout.inputs, layout.shorts, values));
  EXPECT_EQ(out.data().size(), layout.bytes(parameters));
  BinaryReader in(bytes_of(out.data()), "the test");
  const EncryptedInputs inputs = take_ciphertexts(in, parameters, layout);
  for (size_t nonce = 0; nonce < 12; ++nonce) {
    const auto answer = answer_of(keys, plan, inputs, plan.precision_for(parameters, 0.1), nonce);
    if (answer) return *answer;
  }
  return {};
}

TEST(Scheme, IsNeverWrongWithoutAFlagForAnyKeyAndInputOfATinyGroup) {
  const Group group(16, 473, 3);
  // Keys are random, so draw until each of the nine has come up.
  std::map<Integers, Keys> all_keys;
  while (all_keys.size() < 9) {
    const Keys keys = generate_keys(group, {3}, 0, testing::prg(Isa::kPortable));
    all_keys.emplace(keys.secret.digits, keys);
  }
  size_t runs = 0;
  size_t flagged = 0;
  for (const auto& [digits, keys] : all_keys) {
    for (const bool secret_key : {false, true}) {
      Encryptor encryptor = secret_key
                                ? Encryptor(keys.secret, testing::prg(Isa::kPortable))
                                : Encryptor(keys.secret.public_key, testing::prg(Isa::kPortable));
      for (const Conversion method : {Conversion::kPlain, Conversion::kRandomised}) {
        const EvaluationPlan plan(arithmetic(), method, secret_key);
        for (int64_t i = 0; i < 64; ++i, ++runs) {
          const int64_t a = i % 2, b = i / 2 % 2, n = i / 4 % 4 - 2;
          const EncryptedInputs inputs =
              encrypt_inputs(encryptor, plan.program.inputs, short_inputs(plan.program), {a, b, n});
          const auto answer = answer_of(keys.evaluation, plan, inputs, {5, 5}, runs);
          flagged += answer ? 0 : 1;
          ASSERT_TRUE(!answer || *answer == arithmetic_answer(a, b, n));
        }
      }
    }
  }
  EXPECT_GT(flagged, runs / 10);
  EXPECT_LT(flagged, runs * 9 / 10);
}

TEST(Scheme, EvaluatesWithEveryShapeOfKey) {
  for (const auto& [bits, shape] : std::vector<std::pair<size_t, KeyShape>>{
           {1536, {16}}, {1536, {10, true}}, {1536, {7, false, 40}}, {3072, {16, true}}}) {
    const Keys keys = generate_keys(Group::of_size(bits), shape, 0, testing::prg());
    EXPECT_EQ(
        sure_answer(keys.evaluation, {keys.secret, testing::prg()},
                    EvaluationPlan(arithmetic(), Conversion::kRandomised, true), true, {1, 1, -2}),
        arithmetic_answer(1, 1, -2));
    EXPECT_EQ(sure_answer(keys.evaluation, {keys.secret.public_key, testing::prg()},
                          EvaluationPlan(arithmetic(), Conversion::kRandomised, false), false,
                          {1, 0, -1}),
              arithmetic_answer(1, 0, -1));
  }
}

TEST(Scheme, EvaluatesWithAHashedKey) {
  const Keys keys = generate_keys(paper_group(), {64, false, 10, true}, 0, testing::prg());
  EXPECT_EQ(keys.secret.digits.size(), divide_up(1536 + 10 + 160, 6));
  const EvaluationPlan plan(Formula("a & b", "f").compile(), Conversion::kPlain, false);
  EXPECT_EQ(sure_answer(keys.evaluation, {keys.secret, testing::prg()}, plan, true, {1, 1}),
            Answer{1});
}

TEST(Scheme, DisclosesALargeInputOnlyOnItsCondition) {
  const Keys keys = generate_keys(paper_group(), {}, 0, testing::prg());
  const EvaluationPlan plan(parsed("rms 1\ninput a\ninput k large\ndisclose k if a"),
                            Conversion::kPlain, false);
  for (const Integer& secret : Integers{0, (Integer(1) << 256) - 1}) {
    for (const int a : {0, 1}) {
      EXPECT_EQ(sure_answer(keys.evaluation, {keys.secret.public_key, testing::prg()}, plan, false,
                            {a, secret}),
                Answer{a == 1 ? std::optional(secret) : std::nullopt});
    }
  }
}

// With every digit at its largest, all ones is the worst case that the plan allows for.
TEST(EvaluationPlan, BoundsTheFlagsOfTheWorstKeyAndInputClosely) {
  const Group group(20, 233, 2);
  std::optional<Keys> keys;
  while (!keys || keys->secret.digits != Integers{3}) {
    keys = generate_keys(group, {4}, 0, testing::prg(Isa::kPortable));
  }
  const EvaluationPlan plan(Formula("a & b & c", "f").compile(), Conversion::kPlain, true);
  const Precision precision = {5, 20};
  Encryptor encryptor(keys->secret, testing::prg(Isa::kPortable));
  const EncryptedInputs inputs = {encryptor.encrypt(1), encryptor.encrypt(1), encryptor.encrypt(1)};
  const size_t runs = testing::sample_size(6000);
  double flagged = 0;
  for (size_t i = 0; i < runs; ++i) {
    flagged += answer_of(keys->evaluation, plan, inputs, precision, i) ? 0 : 1;
  }
  const double bound = plan.failure_bound(keys->secret.public_key.parameters, precision);
  EXPECT_LT(flagged / static_cast<double>(runs), 1.25 * bound);
  EXPECT_GT(flagged / static_cast<double>(runs), 0.55 * bound);
}

// Products of zero never fail, so all that a single flag reports here are different steps.
TEST(EvaluationPlan, BoundsSingleFlagsWhichNameNoStep) {
  const Group group(20, 233, 2);
  const Keys keys = generate_keys(group, {4}, 0, testing::prg(Isa::kPortable));
  const Program program = Formula("a & b & c & d & e & f", "f").compile();
  const EvaluationPlan steps(program, Conversion::kPlain, true);
  const EvaluationPlan single(program, Conversion::kPlain, true, Flagging::kSingle);
  const Precision precision = {5, 20};
  Encryptor encryptor(keys.secret, testing::prg(Isa::kPortable));
  EncryptedInputs inputs;
  while (inputs.size() < program.inputs.size()) inputs.push_back(encryptor.encrypt(0));
  const size_t runs = testing::sample_size(3000);
  double flagged = 0;
  for (size_t i = 0; i < runs; ++i) {
    const auto share_of = [&](size_t id) {
      const OutputShare share =
          ShareEvaluator(keys.evaluation[id], inputs, {precision}, Isa::kPortable)
              .run(single, bytes_of(std::to_string(i)));
      EXPECT_TRUE(share.flags.empty() || share.flags == Flags{0});
      return share;
    };
    const auto answer = decode(group, program, share_of(0), share_of(1));
    flagged += answer ? 0 : 1;
    EXPECT_EQ(answer.value_or(Answer{0}), Answer{0});
  }
  const KeyParameters& parameters = keys.secret.public_key.parameters;
  const double extra =
      single.failure_bound(parameters, precision) - steps.failure_bound(parameters, precision);
  EXPECT_LT(flagged / static_cast<double>(runs), 1.25 * extra);
  EXPECT_GT(flagged / static_cast<double>(runs), 0.25 * extra);
}

// Without a pad, 0 times anything never fails, and so a failure shows the input.
TEST(Pads, MakeFailuresIndependentOfTheInput) {
  const Group group(20, 233, 2);
  const size_t pads = testing::sample_size(1500);
  const Keys keys = generate_keys(group, {2}, pads, testing::prg(Isa::kPortable));
  Encryptor encryptor(keys.secret.public_key, testing::prg(Isa::kPortable));
  const Program program = parsed("rms 1\ninput a\noutput a");
  for (const Conversion method : {Conversion::kPlain, Conversion::kMasked}) {
    const EvaluationPlan plan(program, method, false);
    std::vector<size_t> failures(2);
    for (size_t i = 0; i < 2 * pads; ++i) {
      const EncryptedInputs inputs = {encryptor.encrypt(static_cast<int64_t>(i % 2))};
      const auto share_of = [&](size_t id) {
        return ShareEvaluator(keys.evaluation[id], inputs, {{2, 30}, 1, i / 2}, Isa::kPortable)
            .run(plan, bytes_of(std::to_string(i)));
      };
      const auto answer = decode(group, program, share_of(0), share_of(1));
      failures[i % 2] += answer ? 0 : 1;
      ASSERT_TRUE(!answer || *answer == Answer{i % 2});
    }
    EXPECT_GT(failures[1], 30);
    EXPECT_EQ(testing::looks_uniform(failures), method == Conversion::kMasked);
  }
}

TEST(Encryption, IsFreshAndOutputSharesAreUniform) {
  const Keys keys = generate_keys(paper_group(), {}, 0, testing::prg());
  const Encryption& one = keys.secret.public_key.one;
  std::set<Integer> seen(one.seconds.begin(), one.seconds.end());
  seen.insert(one.firsts.begin(), one.firsts.end());
  seen.insert(1);
  Encryptor with_public_key(keys.secret.public_key, testing::prg());
  Encryptor with_secret_key(keys.secret, testing::prg());
  for (Encryptor* encryptor : {&with_public_key, &with_secret_key}) {
    for (const int value : {0, 0, 1, 1}) {
      const Encryption x = encryptor->encrypt(value).encryption;
      for (const Integer& element : x.firsts) EXPECT_TRUE(seen.insert(element).second);
      for (const Integer& element : x.seconds) EXPECT_TRUE(seen.insert(element).second);
    }
  }
  const EvaluationPlan plan(parsed("rms 1\ninput a\noutput a mod 5"), Conversion::kPlain, true);
  const EncryptedInputs inputs = {with_secret_key.encrypt(1, true)};
  std::vector<size_t> counts(5);
  for (size_t i = 0; i < 500; ++i) {
    ++counts[shares_of(keys.evaluation, plan, inputs, {5, 9}, i)[0].values[0].get_ui()];
  }
  EXPECT_TRUE(testing::looks_uniform(counts));
}

struct Together {
  std::array<std::optional<EvaluationKey>, 2> keys;
  std::array<std::vector<MemoryShare>, 2> loaded;  // of the bits 0 and 1
};

Together run_together(const KeyShape& shape, size_t pads) {
  Together result;
  testing::run_roles(testing::loopback_setups(2), [&](net::Mesh& mesh) {
    TwoParty party(mesh, testing::prg());
    const EvaluationKey key = party.generate_key(paper_group(), shape, pads);
    result.loaded[mesh.id()] = party.load_bits(key, std::array<uint8_t, 2>{0, mesh.id() == 1});
    result.keys[mesh.id()] = key;
  });
  return result;
}

TEST(TwoParty, GivesUniformDigitsBelowTheBaseAndLoadsBits) {
  const Together together = run_together({5, false, 2000}, 0);
  const MemoryShare one = together.keys[0]->one - together.keys[1]->one;
  EXPECT_EQ(one.value, 1);
  const PublicKey& key = together.keys[1]->public_key;
  EXPECT_EQ(paper_group().generator_to(one.keyed[0]), key.elements[0]);
  std::vector<size_t> counts(5);
  Integer rest = one.keyed[0];
  for (size_t i = 0; i < key.parameters.digits(); ++i, rest /= 5) ++counts[residue(rest, 5)];
  EXPECT_EQ(rest, 0);
  EXPECT_TRUE(testing::looks_uniform(counts));
  for (const int bit : {0, 1}) {
    const MemoryShare loaded = together.loaded[0][bit] - together.loaded[1][bit];
    EXPECT_EQ(loaded.value, bit);
    EXPECT_EQ(loaded.keyed, (bit * one).keyed);
    EXPECT_GT(bit_length(together.loaded[1][bit].keyed[0]), bit_length(one.keyed[0]) + 100);
  }
}

TEST(TwoParty, GivesUniformPadsThatMask) {
  const Together together = run_together({2}, 200);
  const KeyPair keys = {*together.keys[0], *together.keys[1]};
  std::vector<size_t> counts(2);
  for (size_t i = 0; i < 200; ++i) {
    const MemoryShare pad = keys[0].pads[i] - keys[1].pads[i];
    ++counts.at(pad.value.get_ui());
    ASSERT_EQ(pad.keyed, (pad.value * (keys[0].one - keys[1].one)).keyed);
  }
  EXPECT_TRUE(testing::looks_uniform(counts));
  const EvaluationPlan plan(Formula("majority(a, b, c)", "f").compile(), Conversion::kMasked,
                            false);
  for (const int a : {0, 1}) {
    EXPECT_EQ(sure_answer(keys, {keys[0].public_key, testing::prg()}, plan, false, {a, 0, 1}),
              Answer{a});
  }
}

TEST(Codec, RefusesTruncationAndElementsOutsideTheGroup) {
  const Keys keys = generate_keys(paper_group(), {256, true}, 0, testing::prg());
  BinaryWriter out;
  put(out, keys.evaluation[0]);
  const auto error_on = [](const std::string& data) {
    BinaryReader in(bytes_of(data), "the key");
    return error_of([&] { take_evaluation_key(in, 0); });
  };
  EXPECT_EQ(error_on(out.data()), "no error");
  for (size_t size = 0; size < out.data().size(); size += 97) {
    EXPECT_PRED2(contains, error_on(out.data().substr(0, size)), "the key is truncated");
  }
  BinaryWriter minus_one;
  paper_group().put(minus_one, paper_group().prime() - 1);
  EXPECT_PRED2(contains, error_on(std::string(out.data()).replace(36, 192, minus_one.data())),
               "the key has an element outside the group");
}

}  // namespace
}  // namespace reprise::hss

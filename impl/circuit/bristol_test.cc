#include "circuit/bristol.h"

#include <gtest/gtest.h>

#include "circuit/schedule.h"
#include "testing/support.h"

namespace reprise::circuit {
namespace {

using testing::contains;
using testing::error_of;

BooleanCircuit parse(std::string_view text) {
  const testing::TemporaryFolder folder;
  return read_bristol(folder.write("circuit.txt", text));
}

constexpr std::string_view kEveryGate =
    "7 10\n2 1 1\n3 1 2 3\n\n"
    "1 1 1 2 EQ\n1 1 0 3 EQ\n"
    "4 2 0 1 2 3 4 5 MAND\n2 1 0 1 6 XOR\n2 1 0 1 7 AND\n1 1 0 8 INV\n1 1 1 9 EQW\n";

TEST(Bristol, ReadsEveryKindOfGate) {
  const BooleanCircuit circuit = parse(kEveryGate);
  const uint64_t a = 0b1100;
  const uint64_t b = 0b1010;
  EXPECT_EQ(evaluate(circuit, std::array{a, b}),
            (std::vector<uint64_t>{a, 0, a ^ b, a & b, ~a, b}));
  EXPECT_EQ(circuit.output_widths, (std::vector<size_t>{1, 2, 3}));
  EXPECT_EQ(circuit.and_gates(), 3U);
  EXPECT_EQ(make_schedule(circuit).and_depth(), 1U);
}

TEST(Bristol, ReadsOtherToolsGatesAndComments) {
  const BooleanCircuit circuit =
      parse("// caf\xe9\n2 4 // sizes\n1 1 2\n\n\t2 1 0 1 2 OR// one\n2\t\t1 1 0 3 LOR # two");
  EXPECT_EQ(evaluate(circuit, std::array<uint64_t, 2>{0b1100, 0b1010}),
            (std::vector<uint64_t>{0b1110, 0b1110}));
  EXPECT_EQ(circuit.and_gates(), 2U);
}

TEST(Bristol, TellsTheFormatsApartByTheThirdLine) {
  const BooleanCircuit old = parse("1 4\r\n2 1   1\r\n\r\n2 1 0 2 3 AND  ");
  const BooleanCircuit fashion = parse("1 4\n2 2 1\n1 1\n2 1 0 2 3 AND\n");
  EXPECT_EQ(old.input_widths, (std::vector<size_t>{2, 1}));
  EXPECT_EQ(old.fingerprint(), fashion.fingerprint());
  EXPECT_NE(old.fingerprint(), parse("1 4\n2 1 1\n2 1 1 2 3 AND").fingerprint());
  EXPECT_EQ(parse("1 3\n2 0 1\n2 1 0 1 2 XOR").input_widths, std::vector<size_t>{2});
}

TEST(Bristol, RefusesByLine) {
  const std::string header = "2 4\n2 1 1\n1 1\n\n2 1 0 1 2 AND\n";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "line 1: the file is empty"},
      {"1000000000 1000000002\n2 1 1\n1 1\n", "line 1: the header promises 1000000000 gates"},
      {"1 1000000000\n2 1 1\n1 1\n2 1 0 1 2 AND", "line 1: the header promises 1000000000 wires"},
      {"one two\n", "line 1: 'one' is not a whole number"},
      {"1 3\n3 1 1\n1 1\n2 1 0 1 2 AND", "line 2: 3 input values are announced, but 2"},
      {"1 3\n2 2 2\n1 1\n2 1 0 1 2 AND", "line 2: more input bits than wires"},
      {"1 3\n2 18446744073709551615 2\n1 1\n2 1 0 1 2 AND", "line 2: more input bits"},
      {"1 3\n2 1 1\n1 4\n2 1 0 1 2 AND", "line 3: more output bits than wires"},
      {header, "line 5: the file ends after 1 of its 2 gates"},
      {header + "2 1 0 2", "line 6: expected a gate"},
      {header + "2 1 0 4 3 XOR", "line 6: wire 4 is out of range"},
      {header + "2 1 0 2 4 XOR", "line 6: wire 4 is out of range"},
      {header + "2 1 0 3 3 XOR", "line 6: wire 3 is read before it is written"},
      {header + "2 1 0 -1 3 XOR", "line 6: '-1' is not a whole number"},
      {header + "2 1 0 2 3 NAND", "line 6: 'NAND' is not XOR"},
      {header + "1 1 0 3 XOR", "line 6: XOR cannot have 1 inputs"},
      {header + "18446744073709551615 3 0 3 MAND", "line 6: 18446744073709551615 inputs"},
      {header + "1 1 2 3 EQ", "line 6: EQ takes the constant 0 or 1"},
      {header + "1 1 0 2 INV", "output wire 3 is never written"},
      {header + "1 1 0 3 INV\n1 1 0 3 INV", "line 7: more gates than the header's 2"},
  };
  for (const auto& bad : cases) {
    EXPECT_PRED2(contains, error_of([&] { parse(bad.first); }), bad.second);
  }
}

// Mostly for the sanitizers: whatever is accepted must be safe to schedule and run.
TEST(Bristol, SurvivesDamagedFiles) {
  auto generator = testing::seeded_generator();
  constexpr std::string_view kAlphabet = "0123456789 \n#X";
  size_t refused = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    std::string text(kEveryGate);
    text[generator() % text.size()] = kAlphabet[generator() % kAlphabet.size()];
    const std::string error = error_of([&] {
      const BooleanCircuit circuit = parse(text);
      const auto outputs = evaluate(circuit, std::vector<uint64_t>(circuit.input_bits()));
      EXPECT_EQ(outputs.size(), make_schedule(circuit).outputs.size());
    });
    if (error == "no error") continue;
    EXPECT_PRED2(contains, error, "circuit.txt, line ");
    ++refused;
  }
  EXPECT_GT(refused, 500U);
}

}  // namespace
}  // namespace reprise::circuit

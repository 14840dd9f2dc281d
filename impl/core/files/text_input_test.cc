#include "core/files/text_input.h"

#include <gtest/gtest.h>

#include "testing/support.h"

namespace reprise {
namespace {

using namespace std::string_literals;
using testing::contains;
using testing::error_of;

const TextFormat kOpenTable{TextFormat::Kind::kOpenTable};

std::string numbered_fields(std::string_view content, const TextFormat& format = {}) {
  const testing::TemporaryFolder folder;
  TextInput input(folder.write("in", content), format);
  std::string seen;
  while (input.next()) {
    seen += std::to_string(input.line_number()) + ":";
    for (const std::string_view field : input.fields()) seen += std::string(field) + "|";
  }
  return seen;
}

std::string refusal_of(std::string_view content, const TextFormat& format = {}) {
  return error_of([&] { numbered_fields(content, format); });
}

TEST(TextInput, IgnoresHowAFileWasSaved) {
  for (const std::string& content :
       {"1 2\n\n3\n"s, "1\t2\r\n\r\n3"s,
        "\xef\xbb\xbf 1,2,\r;;\r\xef\xbb\xbf"
        "3, # note"s,
        "\"1\";\"2\"\n# caf\xe9, \"\n  3  \n\n"s, "\"1 2\"\n\"# one, two\"\n3#4"s,
        "1, 2,\n#1,2,3\n3,#note"s, "1,\t2\n########\n3 #TODO!"s,
        "\xff\xfe"
        "1\0 \0"
        "2\0\r\0\n\0#\0\0\xd8\n\0"
        "3\0"s,
        "\xfe\xff\0"
        "1\0 \0"
        "2\0\n\0\n\0"
        "3"s}) {
    for (const TextFormat& format : {TextFormat{}, TextFormat::table(), kOpenTable}) {
      EXPECT_EQ(numbered_fields(content, format), "1:1|2|3:3|") << content;
    }
  }
}

TEST(TextInput, DecodesUtf16AndGuessesNoCodePage) {
  EXPECT_EQ(numbered_fields("\xff\xfe\x3f\x04\x0a\x01\x3d\xd8\x00\xde"s), "1:пĊ😀|");
  EXPECT_PRED2(contains, refusal_of("a\ncaf\xe9"), "line 2: this is not UTF-8");
  EXPECT_PRED2(contains, refusal_of("\xff\xfe\x3d\xd8x\0"s), "line 1: this is not whole UTF-16");
  EXPECT_PRED2(contains, refusal_of("\xff\xfex\0y"s), "line 1: this is not whole UTF-16");
}

TEST(TextInput, RefusesWhatIsNotText) {
  const testing::TemporaryFolder folder;
  EXPECT_PRED2(contains, refusal_of("a\nb\0c"s), "line 2: a NUL byte");
  EXPECT_PRED2(contains, error_of([&] { TextInput{folder.path()}; }), "it is a folder");
  EXPECT_PRED2(contains, error_of([&] { TextInput{folder.path() / "no"}; }), "No such file");
  EXPECT_PRED2(contains, refusal_of(std::string(TextInput::kLongestLine + 1, 'a')), "over 16 MiB");
}

TEST(TextInput, RefusesDoubtfulCellsByLineAndColumn) {
  const std::vector<std::pair<std::string, std::string>> in_any_table = {
      {"1,0,\n,0,1", ": the cell is empty"},
      {"1,2,3\n4,5,", "line 2, column 3: the cell is empty"},
      {"4;5;;\n1;2;3;", "line 1, column 3: the cell is empty"},
      {"1\t2\t3\n1\t\t3", "line 2, column 2: the cell is empty"},
      {"1,2,3\n1,\"\",3", "line 2, column 2: the cell is empty"},
      {"900,\"1,200\"", "line 1, column 2: the cell holds a comma"},
      {"1,#N/A,3", "line 1, column 2: the cell holds a spreadsheet's error"},
      {"1 2\n#DIV/0! 2", "line 2, column 1: the cell holds a spreadsheet's error"},
      {"1;2;#WERT!", "line 1, column 3: the cell holds a spreadsheet's error"},
      {"####,2", "line 1, column 1: the cell holds a spreadsheet's error"},
      {"1,\"2\n3\"", "line 1, column 2: the cell's quote is not closed"}};
  for (const auto& [content, cause] : in_any_table) {
    EXPECT_PRED2(contains, refusal_of(content, TextFormat::table()), cause);
    EXPECT_PRED2(contains, refusal_of(content, kOpenTable), cause);
  }
  // Where the width is known, the count of fields shows whether these did harm.
  for (const char* content : {",1\n,1", "\t1\t2", "1,5;2,5", "1,200 9", "1 200,9", "\"1 200\""}) {
    EXPECT_EQ(refusal_of(content, TextFormat::table()), "no error");
    EXPECT_PRED2(contains, refusal_of(content, kOpenTable), "line 1, column 1: th");
  }
  EXPECT_EQ(numbered_fields("1,200,900\n1 200 900", kOpenTable), "1:1|200|900|2:1|200|900|");
}

TEST(TextInput, SkipsOnlyAPlainHeader) {
  const TextFormat named = TextFormat::table({"key", "block"});
  EXPECT_EQ(numbered_fields("sep=;\n\"Key\";Block\n1;2", named), "3:1|2|");
  EXPECT_EQ(numbered_fields("block,key\nkey,block", named), "1:block|key|2:key|block|");
  EXPECT_EQ(numbered_fields("List 1,Émile\n1,2", kOpenTable), "2:1|2|");
  EXPECT_EQ(numbered_fields("yes,no\n1,2", kOpenTable), "1:yes|no|2:1|2|");
  EXPECT_EQ(numbered_fields("x,x\n1,2", kOpenTable), "1:x|x|2:1|2|");
  EXPECT_PRED2(contains, refusal_of("The ballots\n1,2,3", kOpenTable), "line 1: this is no row");
  EXPECT_PRED2(contains, refusal_of("key,block", named), "column names and no values");
}

}  // namespace
}  // namespace reprise

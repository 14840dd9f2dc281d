// Options as the command line and the handshake see them: by name. A task uses options.h instead.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <variant>
#include <vector>

namespace reprise {

using OptionValue = std::variant<std::monostate, bool, int64_t, double, std::string>;
using GivenOptions = std::map<std::string, std::string>;  // as typed

struct Option {
  enum class Type { kInteger, kNumber, kText, kChoice, kFlag, kInputFile, kOutputFile };

  bool is_file() const { return type == Type::kInputFile || type == Type::kOutputFile; }

  std::string name;
  Type type;
  std::string help;
  OptionValue fallback{};
  OptionValue min{};
  OptionValue max{};
  std::vector<std::string> choices{};
  std::string owner{};
  bool is_required = false;
  bool is_consent = false;
};

using OptionValues = std::map<std::string, OptionValue>;

// Fills in defaults. Refuses a bad value, and an output that would replace an input.
OptionValues check_options(const std::vector<Option>& declared, const GivenOptions& given);

// As it would be typed.
std::string to_text(const OptionValue& value);

}  // namespace reprise

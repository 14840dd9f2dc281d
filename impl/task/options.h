// A task's options are the fields of a struct. Each is declared once, by its initialiser:
//
//   struct SumOptions : Options {
//     size_t count = integer("count", 1000, 1, 1'000'000, "Values to add");
//     FileOption input = input_file("input", "party", "One value on each line");
//   };
//
// The struct is built twice: to learn what it declares, and from the checked values of a run. A
// struct that several tasks share is their base, or a field such as `KeyOptions key{*this}`.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "task/option_values.h"

namespace reprise {

// A path, if one was given.
struct FileOption : std::optional<std::filesystem::path> {
  std::string name;  // of the option, for messages
};

class Options {
 public:
  // Gives a declared option its value.
  using Source = std::function<OptionValue(const Option&)>;

  explicit Options(Source source) : source_(std::move(source)) {}

  // No integer is negative. An optional one has no value unless it is given.
  size_t integer(std::string name, int64_t fallback, int64_t min, int64_t max,
                 std::string help) const;
  std::optional<size_t> optional_integer(std::string name, int64_t min, int64_t max,
                                         std::string help) const;
  size_t required_integer(std::string name, int64_t min, int64_t max, std::string help) const;
  // --parties. A task that declares it has that many.
  size_t party_count(int64_t fewest, int64_t most, std::string help) const;
  double number(std::string name, double fallback, double min, double max, std::string help) const;

  std::string text(std::string name, std::string fallback, std::string help) const;
  std::optional<std::string> optional_text(std::string name, std::string help) const;

  // The first choice is the default. The second form gives each a meaning.
  std::string choice(std::string name, std::vector<std::string> choices, std::string help) const;
  template <class Meaning>
  Meaning choice(std::string name, const std::vector<std::pair<std::string, Meaning>>& meanings,
                 std::string help) const {
    std::vector<std::string> choices;
    choices.reserve(meanings.size());
    for (const auto& meaning : meanings) choices.push_back(meaning.first);
    return meanings[place_of_choice(std::move(name), choices, std::move(help))].second;
  }

  bool flag(std::string name, std::string help) const;
  // A flag by which a role's operator allows something. The handshake does not compare it, and
  // whoever starts all roles at once has given it.
  bool consent(std::string name, std::string help) const;

  // The owner is "public", or who may see the file: a role, or one party such as "party-1".
  enum class Need { kOptional, kRequired };
  FileOption input_file(std::string name, std::string owner, std::string help,
                        Need need = Need::kOptional) const;
  FileOption output_file(std::string name, std::string owner, std::string help,
                         Need need = Need::kOptional) const;

  // Options declared through the result have this before their help.
  Options noting(std::string note) const;

 private:
  size_t place_of_choice(std::string name, const std::vector<std::string>& choices,
                         std::string help) const;
  FileOption file(Option option, std::string owner, Need need) const;

  Source source_;
};

template <class Fields>
Fields fields_from(Options::Source source) {
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-braces"  // Options may be the base of a base
  return Fields{Options(std::move(source))};
#pragma GCC diagnostic pop
}

template <class Fields>
std::vector<Option> declared_by() {
  std::vector<Option> declared;
  fields_from<Fields>([&](const Option& option) { return declared.emplace_back(option).fallback; });
  return declared;
}

template <class Fields>
Fields fields_of(const OptionValues& values) {
  return fields_from<Fields>([values](const Option& option) { return values.at(option.name); });
}

}  // namespace reprise

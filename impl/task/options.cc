#include "task/options.h"

#include <algorithm>

namespace reprise {
namespace {

using Type = Option::Type;

template <class T>
std::optional<T> if_given(const OptionValue& value) {
  if (!std::holds_alternative<T>(value)) return std::nullopt;
  return std::get<T>(value);
}

}  // namespace

size_t Options::integer(std::string name, int64_t fallback, int64_t min, int64_t max,
                        std::string help) const {
  return std::get<int64_t>(
      source_({std::move(name), Type::kInteger, std::move(help), fallback, min, max}));
}

std::optional<size_t> Options::optional_integer(std::string name, int64_t min, int64_t max,
                                                std::string help) const {
  return if_given<int64_t>(
      source_({std::move(name), Type::kInteger, std::move(help), {}, min, max}));
}

size_t Options::required_integer(std::string name, int64_t min, int64_t max,
                                 std::string help) const {
  Option option{std::move(name), Type::kInteger, std::move(help), {}, min, max};
  option.is_required = true;
  return if_given<int64_t>(source_(option)).value_or(min);
}

size_t Options::party_count(int64_t fewest, int64_t most, std::string help) const {
  return integer("parties", fewest, fewest, most, std::move(help));
}

double Options::number(std::string name, double fallback, double min, double max,
                       std::string help) const {
  return std::get<double>(
      source_({std::move(name), Type::kNumber, std::move(help), fallback, min, max}));
}

std::string Options::text(std::string name, std::string fallback, std::string help) const {
  return std::get<std::string>(
      source_({std::move(name), Type::kText, std::move(help), std::move(fallback)}));
}

std::optional<std::string> Options::optional_text(std::string name, std::string help) const {
  return if_given<std::string>(source_({std::move(name), Type::kText, std::move(help)}));
}

std::string Options::choice(std::string name, std::vector<std::string> choices,
                            std::string help) const {
  Option option{std::move(name), Type::kChoice, std::move(help), choices.at(0)};
  option.choices = std::move(choices);
  return std::get<std::string>(source_(option));
}

size_t Options::place_of_choice(std::string name, const std::vector<std::string>& choices,
                                std::string help) const {
  return std::ranges::find(choices, choice(std::move(name), choices, std::move(help))) -
         choices.begin();
}

bool Options::flag(std::string name, std::string help) const {
  return std::get<bool>(source_({std::move(name), Type::kFlag, std::move(help), false}));
}

bool Options::consent(std::string name, std::string help) const {
  Option option{std::move(name), Type::kFlag, std::move(help), false};
  option.is_consent = true;
  return std::get<bool>(source_(option));
}

FileOption Options::input_file(std::string name, std::string owner, std::string help,
                               Need need) const {
  return file({std::move(name), Type::kInputFile, std::move(help)}, std::move(owner), need);
}

FileOption Options::output_file(std::string name, std::string owner, std::string help,
                                Need need) const {
  return file({std::move(name), Type::kOutputFile, std::move(help)}, std::move(owner), need);
}

FileOption Options::file(Option option, std::string owner, Need need) const {
  option.owner = std::move(owner);
  option.is_required = need == Need::kRequired;
  return {if_given<std::string>(source_(option)), option.name};
}

Options Options::noting(std::string note) const {
  return Options([source = source_, note = std::move(note)](Option option) {
    option.help = note + option.help;
    return source(option);
  });
}

}  // namespace reprise

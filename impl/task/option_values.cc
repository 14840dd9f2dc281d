#include "task/option_values.h"

#include <algorithm>
#include <charconv>
#include <filesystem>

#include "core/error.h"

namespace reprise {
namespace {

template <class Number>
Number parse_in_range(const Option& option, std::string_view text, std::string_view kind) {
  Number value{};
  const auto [stop, error] = std::from_chars(text.begin(), text.end(), value);
  const Number min = std::get<Number>(option.min);
  const Number max = std::get<Number>(option.max);
  if (error != std::errc() || stop != text.end() || !(min <= value && value <= max)) {
    fail(Fault::kUsage, "--{} is '{}'; it must be {} from {} to {}", option.name, printable(text),
         kind, min, max);
  }
  return value;
}

OptionValue parse(const Option& option, const std::string& text) {
  if (option.type == Option::Type::kFlag) return true;
  if (option.type == Option::Type::kNumber) return parse_in_range<double>(option, text, "a number");
  if (option.type == Option::Type::kInteger) {
    return parse_in_range<int64_t>(option, text, "a whole number");
  }
  if (option.type == Option::Type::kChoice &&
      std::find(option.choices.begin(), option.choices.end(), text) == option.choices.end()) {
    std::string choices;
    for (const std::string& choice : option.choices) {
      choices += (choices.empty() ? "" : " or ") + choice;
    }
    fail(Fault::kUsage, "--{} is '{}'; it must be {}", option.name, printable(text), choices);
  }
  if (option.is_file() && text.empty()) fail(Fault::kUsage, "--{} needs a path", option.name);
  return text;
}

void refuse_overwritten_inputs(const std::vector<Option>& declared, const GivenOptions& given) {
  for (const Option& output : declared) {
    if (output.type != Option::Type::kOutputFile || !given.contains(output.name)) continue;
    for (const Option& input : declared) {
      std::error_code missing;
      if (input.type == Option::Type::kInputFile && given.contains(input.name) &&
          std::filesystem::equivalent(given.at(input.name), given.at(output.name), missing)) {
        fail(Fault::kUsage, "--{} would overwrite --{}: both are {}", output.name, input.name,
             given.at(input.name));
      }
    }
  }
}

}  // namespace

OptionValues check_options(const std::vector<Option>& declared, const GivenOptions& given) {
  OptionValues values;
  for (const Option& option : declared) {
    const auto text = given.find(option.name);
    if (text == given.end() && option.is_required) {
      fail(Fault::kUsage, "--{} is required", option.name);
    }
    values[option.name] = text == given.end() ? option.fallback : parse(option, text->second);
  }
  refuse_overwritten_inputs(declared, given);
  return values;
}

std::string to_text(const OptionValue& value) {
  return std::visit(
      []<class T>(const T& held) {
        if constexpr (std::is_same_v<T, std::monostate>) {
          return std::string();
        } else {
          return fmt::format("{}", held);
        }
      },
      value);
}

}  // namespace reprise

#include "kdc/tasks/password_file.h"

#include <algorithm>

#include "core/files/text_input.h"
#include "core/warning.h"
#include "kdc/database.h"

namespace reprise::kdc {
namespace {

constexpr std::string_view kBlanks = " \t";
constexpr std::string_view kSeparators = " \t,;";

// What people call the two columns, folded.
constexpr auto kNameTitles = std::to_array<std::string_view>(
    {"user", "users", "username", "userid", "uid", "name", "login", "loginname", "principal",
     "account", "accountname", "samaccountname", "userprincipalname", "email"});
constexpr auto kPasswordTitles = std::to_array<std::string_view>(
    {"password", "passwords", "passwd", "pass", "pwd", "pw", "passphrase"});

std::string_view skip(std::string_view text, std::string_view characters) {
  return text.substr(std::min(text.find_first_not_of(characters), text.size()));
}

bool is_one_of(std::span<const std::string_view> titles, std::string_view text) {
  return std::ranges::find(titles, text) != titles.end();
}

bool is_pair_of_titles(const TextInput& line, std::span<const std::string_view> firsts,
                       std::span<const std::string_view> seconds) {
  const std::string_view whole = line.whole_line();
  const std::string text = folded(whole.substr(0, whole.find(" #")));
  return std::ranges::any_of(firsts, [&](std::string_view first) {
    return text.starts_with(first) && is_one_of(seconds, text.substr(first.size()));
  });
}

std::string name_in(const TextInput& line, const std::string& realm) {
  const std::string_view name = without_realm(line.fields()[0], realm);
  if (name.find('@') != std::string::npos) line.refuse("the name is not in the realm {}", realm);
  if (!is_plain_name(name) || name.starts_with('/') || name.ends_with('/') ||
      name.find("//") != std::string::npos) {
    line.refuse("a name has 1 to {} printable ASCII characters, without \\, in parts split by /",
                kLongestName);
  }
  return std::string(name);
}

// What follows the name. In a file of cells, a `separator` must come first.
std::string_view after_name(const TextInput& line, std::optional<char> separator) {
  const std::string_view name = line.fields()[0];
  const bool quoted = std::string_view(line.whole_line().begin(), name.begin()).ends_with('"');
  std::string_view rest(name.end(), line.whole_line().end());
  const bool is_closed = rest.starts_with('"');
  rest = skip(rest.substr(is_closed ? 1 : 0), kBlanks);
  if (quoted != is_closed ||
      (separator && !rest.starts_with(*separator) && rest.find(*separator) != std::string::npos)) {
    line.refuse("column 1 is not one name: a name has no blanks, separators or quotes");
  }
  return rest;
}

// Unlike other fields, a password may hold # , and ; so it is read from the whole line. A comma or
// semicolon ends it only if the same one parts it from the name.
Secrets<char> password_in(const TextInput& line, std::string_view rest) {
  std::string ends(kBlanks);
  if (rest.starts_with(',') || rest.starts_with(';')) {
    ends += rest.front();
    rest = skip(rest.substr(1), kBlanks);
  }

  Secrets<char> password;
  const bool quoted = rest.starts_with('"');
  if (quoted) {
    for (rest.remove_prefix(1); !rest.starts_with('"') || rest.starts_with("\"\"");) {
      if (rest.empty()) line.refuse("the password's quote is not closed");
      password.push_back(rest.front());
      rest.remove_prefix(rest.starts_with('"') ? 2 : 1);
    }
    rest.remove_prefix(1);
  } else if (!rest.starts_with('#')) {
    const std::string_view word = rest.substr(0, rest.find_first_of(ends));
    const auto is_separator = [](char c) { return kSeparators.find(c) != std::string::npos; };
    if (!word.empty() && (is_separator(word.front()) || is_separator(word.back()))) {
      line.refuse("a password that starts or ends with , or ; needs double quotes");
    }
    password.assign(word.begin(), word.end());
    rest.remove_prefix(word.size());
  }
  line.expect_text({password.data(), password.size()});
  if (password.empty()) {
    line.refuse(
        "expected NAME PASSWORD, but column 2 is empty; a password that starts with # , or ; "
        "needs double quotes");
  }
  // In `name,a,#b` the # may be the password's too.
  const std::string_view further = skip(rest, kSeparators);
  const bool joined = !quoted && rest.find_first_of(kBlanks) > rest.size() - further.size();
  if (!further.empty() && (joined || !further.starts_with('#'))) {
    line.refuse(
        "expected NAME PASSWORD, but column 3 is not empty; a password with spaces or with the "
        "line's separator needs double quotes");
  }
  return password;
}

// Names of columns in any other words cannot be told from an account.
void warn_if_like_titles(const TextInput& line, const Account& account) {
  const std::string password = folded({account.password.data(), account.password.size()});
  if (is_one_of(kNameTitles, folded(account.name)) || is_one_of(kPasswordTitles, password)) {
    warn("{}, line {} is taken as the account {}; if it names the columns, put # before it",
         line.path().string(), line.line_number(), account.name);
  }
}

}  // namespace

bool is_plain_name(std::string_view name) {
  return !name.empty() && name.size() <= kLongestName &&
         name.find_first_of("@\\\"#,;") == std::string::npos &&
         std::all_of(name.begin(), name.end(), [](char c) { return c > ' ' && c <= '~'; });
}

std::string_view without_realm(std::string_view name, const std::string& realm) {
  if (name.ends_with("@" + realm)) name.remove_suffix(realm.size() + 1);
  return name;
}

std::vector<Account> read_accounts(const std::filesystem::path& path, const std::string& realm) {
  std::vector<Account> accounts;
  std::map<std::string, size_t> lines;
  std::optional<char> separator;  // of the titles
  TextInput line(path);
  while (line.next()) {
    if (accounts.empty() && is_pair_of_titles(line, kPasswordTitles, kNameTitles)) {
      line.refuse("the columns must be the name and then the password");
    }
    if (is_pair_of_titles(line, kNameTitles, kPasswordTitles)) {
      const size_t at = line.whole_line().find_first_of(",;");
      if (at != std::string::npos) separator = line.whole_line()[at];
      if (accounts.empty()) continue;
      line.refuse("this names the columns, but is not first; for an account, write NAME@{}", realm);
    }
    const Account& account = accounts.emplace_back(
        Account{name_in(line, realm), password_in(line, after_name(line, separator))});
    if (accounts.size() == 1) warn_if_like_titles(line, account);
    if (const auto [earlier, is_new] = lines.emplace(account.name, line.line_number()); !is_new) {
      line.refuse("{} is on line {} too", account.name, earlier->second);
    }
    if (accounts.size() > kMostUsers) line.refuse("a realm holds {} users", kMostUsers);
  }
  if (accounts.empty()) line.refuse_at(1, "the file is empty, or has only comments or titles");
  return accounts;
}

}  // namespace reprise::kdc

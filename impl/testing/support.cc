#include "testing/support.h"

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <map>
#include <numeric>
#include <sstream>

#include "core/error.h"
#include "core/hex.h"
#include "core/random.h"

namespace reprise::testing {

std::mt19937_64 seeded_generator() {
  static const uint64_t seed = [] {
    const char* given = std::getenv("REPRISE_TEST_SEED");
    const uint64_t value = given != nullptr ? std::stoull(given) : 1;
    std::puts(fmt::format("REPRISE_TEST_SEED={}", value).c_str());
    return value;
  }();
  return std::mt19937_64(seed);
}

void fill_randomly(std::mt19937_64& generator, MutableBytes out) {
  for (uint8_t& byte : out) byte = static_cast<uint8_t>(generator());
}

Prg& prg(Isa isa) {
  thread_local std::map<Isa, Prg> generators;
  if (!generators.contains(isa)) generators.emplace(isa, Prg::from_system(isa));
  return generators.at(isa);
}

size_t sample_size(size_t usual) {
  return std::getenv("REPRISE_LARGE_SAMPLES") != nullptr ? 10 * usual : usual;
}

std::string error_of(const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    return fmt::format("{}: {}", name_of(error.fault()), error.what());
  }
  return "no error";
}

bool contains(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

bool looks_uniform(const std::vector<size_t>& counts) {
  const auto cells = static_cast<double>(counts.size());
  const double expected = std::accumulate(counts.begin(), counts.end(), 0.0) / cells;
  double chi_squared = 0;
  for (const size_t count : counts) {
    chi_squared += std::pow(static_cast<double>(count) - expected, 2) / expected;
  }
  // Laurent and Massart's tail bound, at e^-21.
  constexpr double kExponent = 21;
  return chi_squared < cells + 2 * std::sqrt(cells * kExponent) + 2 * kExponent;
}

TemporaryFolder::TemporaryFolder()
    : path_(std::filesystem::temp_directory_path() / ("reprise-test-" + to_hex(random_seed()))) {
  std::filesystem::create_directory(path_);
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path TemporaryFolder::write(const std::string& name,
                                             std::string_view content) const {
  std::ofstream(path_ / name, std::ios::binary) << content;
  return path_ / name;
}

std::string TemporaryFolder::read(const std::string& name) const {
  std::ostringstream content;
  content << std::ifstream(path_ / name, std::ios::binary).rdbuf();
  return content.str();
}

}  // namespace reprise::testing

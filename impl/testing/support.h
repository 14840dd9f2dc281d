// Small things that many tests need.
#pragma once

#include <filesystem>
#include <functional>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "core/bytes.h"
#include "core/random.h"

namespace reprise::testing {

// Seeded by REPRISE_TEST_SEED, or by a fixed number. It prints the seed once.
std::mt19937_64 seeded_generator();
void fill_randomly(std::mt19937_64& generator, MutableBytes out);

// This thread's generator on that tier, which no seed controls.
Prg& prg(Isa isa = select_isa());

// The size of a statistical test's sample: `usual`, or ten times that under REPRISE_LARGE_SAMPLES.
size_t sample_size(size_t usual);

// "kind: message" of the Error that `work` throws, or "no error".
std::string error_of(const std::function<void()>& work);

// For EXPECT_PRED2.
bool contains(const std::string& text, const std::string& part);

// Whether the counts could come from a uniform distribution. It wrongly says no about once in a
// billion times, so it suits randomness that no seed controls.
bool looks_uniform(const std::vector<size_t>& counts);

class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path write(const std::string& name, std::string_view content) const;
  std::string read(const std::string& name) const;

 private:
  std::filesystem::path path_;
};

}  // namespace reprise::testing

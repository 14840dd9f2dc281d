// Matching one encrypted query against many public records (Section 5.2).
//
// Each semi-honest server calls match_records(), and the client decodes a pair of shares a record.
#pragma once

#include <functional>

#include "hss/scheme/evaluate.h"

namespace reprise::hss {

using Tags = std::vector<bool>;

// Over one secret bit for each tag: 1 if every tag whose bit is set is `present`.
Program subset_program(const Tags& present);
bool is_subset(const Integers& wanted, const Tags& present);

struct Matches {
  std::vector<OutputShare> shares;
  size_t pattern;
  size_t most_multiplications;  // non-terminal, for a record
};

// One server's part. Each record has its own program over the secret-key ciphertexts of the
// `query`, and is flagged with probability at most `failure`.
Matches match_records(const EvaluationKey& key, const EncryptedInputs& query, size_t records,
                      const std::function<Program(size_t)>& program_of, double failure, Isa isa);

size_t matching_memory_bytes(const KeyParameters& parameters, size_t query_bits, size_t records);

}  // namespace reprise::hss

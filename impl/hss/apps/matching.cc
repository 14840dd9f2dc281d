#include "hss/apps/matching.h"

#include "hss/kernels/scan.h"
#include "hss/rms/branching.h"

namespace reprise::hss {

Program subset_program(const Tags& present) {
  BranchingProgram branching("the query");
  BranchingProgram::Node next = BranchingProgram::kAccept;
  std::vector<std::string> names(present.size());
  for (size_t tag = present.size(); tag-- > 0;) {
    names[tag] = fmt::format("tag{}", tag + 1);
    if (!present[tag]) next = branching.branch(tag, BranchingProgram::kReject, next);
  }
  return branching.compile(next, names);
}

bool is_subset(const Integers& wanted, const Tags& present) {
  for (size_t tag = 0; tag < present.size(); ++tag) {
    if (wanted[tag] != 0 && !present[tag]) return false;
  }
  return true;
}

// All records take the hardest one's pattern, so that they share the query's tables.
Matches match_records(const EvaluationKey& key, const EncryptedInputs& query, size_t records,
                      const std::function<Program(size_t)>& program_of, double failure, Isa isa) {
  const auto plan_of = [&](size_t i) {
    return EvaluationPlan(program_of(i), Conversion::kRandomised, true);
  };
  Matches matches{};
  for (size_t i = 0; i < records; ++i) {
    const EvaluationPlan plan = plan_of(i);
    matches.pattern =
        std::max(matches.pattern, plan.precision_for(key.public_key.parameters, failure).pattern);
    matches.most_multiplications =
        std::max(matches.most_multiplications, plan.multiplications(false));
  }
  ShareEvaluator evaluator(
      key, query, {.precision = Precision::of_pattern(matches.pattern), .runs = records}, isa);
  for (size_t i = 0; i < records; ++i) {
    BinaryWriter nonce;
    nonce.put(query.front().seed.value());
    nonce.put(i);
    matches.shares.push_back(evaluator.run(plan_of(i), bytes_of(nonce.data())));
  }
  return matches;
}

size_t matching_memory_bytes(const KeyParameters& parameters, size_t query_bits, size_t records) {
  const auto tables = [&](size_t window) {
    return query_bits * Multiplicand::bytes_for(parameters, parameters.rows(), 1,
                                                Precision::of_pattern(kLongestPattern).margin,
                                                window);
  };
  return 2 * std::clamp(ShareEvaluator::kTableBudget, tables(1), tables(8)) + records * kKiB;
}

}  // namespace reprise::hss

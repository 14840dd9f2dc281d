// The steps that the tasks of single roles take on whole files, for a user and in a rehearsal
// alike.
#pragma once

#include "hss/tasks/files.h"
#include "hss/tasks/key_options.h"
#include "task/session.h"

namespace reprise::hss {

using Answers = std::vector<std::optional<Answer>>;

// Refuses an --output that is one of the key's files. The options of a benchmark's key may only
// repeat what the real one is.
void check_key(const PublicKey& key, const FileOption& keys, const KeyOptions& asked,
               const FileOption& output);

CiphertextFile encrypt_lines(Encryptor encryptor, const KeyParameters& parameters,
                             const InputLayout& layout, size_t lines,
                             const std::function<Integers(size_t)>& values_of);
void report_sizes(Session& session, const KeyParameters& parameters, const CiphertextFile& file);

Answers decode_lines(Session& session, const Program& program, const ShareFile& a,
                     const ShareFile& b);

}  // namespace reprise::hss

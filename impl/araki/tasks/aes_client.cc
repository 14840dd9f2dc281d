#include "araki/tasks/aes_client.h"

#include "araki/rings.h"
#include "core/hex.h"
#include "task/aes_line.h"
#include "task/benchmark.h"

namespace reprise::araki {

using circuit::kBlockBits;

AesClient::AesClient(Session& session, const AesPlan& plan, size_t segment, LineFiles* files)
    : session_(session),
      plan_(plan),
      files_(files),
      client_(session.mesh(), session.prg()),
      keys_(segment),
      blocks_(segment),
      batch_(std::min(plan.batch, segment)),
      sliced_keys_(divide_up(batch_.size(), kChunk) * kBlockBits) {}

size_t AesClient::memory_bytes(const AesPlan& plan, size_t segment) {
  return 2 * (segment + plan.batch) * sizeof(Block) +
         Client::memory_bytes(plan.batch * sizeof(Block));
}

void AesClient::input(size_t count) {
  if (files_ != nullptr) {
    for (size_t i = 0; i < count; ++i) read_aes_line(files_->next_line(), keys_[i], blocks_[i]);
  } else {
    client_.sample(Z2{}, mutable_bytes_of(keys_.first(count)));
    client_.sample(Z2{}, mutable_bytes_of(blocks_.first(count)));
  }
  plan_.for_each_batch(count, [&](size_t first, size_t size) {
    client_.deal(Z2{}, bytes_of(blocks_.subspan(first, size)));
    client_.deal(Z2{}, bytes_of(keys_.subspan(first, size)));
    if (plan_.shape.key_schedule == KeySchedule::kShared) {
      deal_round_keys(keys_.subspan(first, size));
    }
  });
}

// Expands bit-sliced, since a table of the S-box would leak the keys through the cache.
void AesClient::deal_round_keys(std::span<const Block> keys) {
  const Isa isa = session_.isa();
  for (size_t round = 1; round <= kAesRounds; ++round) {
    for (size_t first = 0; first < keys.size(); first += kChunk) {
      const size_t size = std::min(kChunk, keys.size() - first);
      Slice* key = &sliced_keys_[first / kChunk * kBlockBits];
      if (round == 1) circuit::slice_blocks(isa, keys.subspan(first, size), key);
      kernels::advance_plain_key(isa, round, key);
      circuit::unslice_blocks(isa, key, batch_.subspan(first, size));
    }
    client_.deal(Z2{}, bytes_of(batch_.first(keys.size())));
  }
}

void AesClient::output(size_t count) {
  plan_.for_each_batch(count, [&](size_t first, size_t size) {
    const std::span<Block> ciphertexts = batch_.first(size);
    client_.open(Z2{}, mutable_bytes_of(ciphertexts));
    if (files_ == nullptr) {
      submit_answer(ciphertexts);
      return check(first, ciphertexts);
    }
    for (const Block& ciphertext : ciphertexts) files_->output().write(to_hex(ciphertext) + '\n');
  });
}

void AesClient::check(size_t first, std::span<const Block> ciphertexts) {
  for (size_t i = 0; i < ciphertexts.size(); ++i) {
    Block expected = blocks_[first + i];
    oracle_.set_key(keys_[first + i]);
    oracle_.encrypt({&expected, 1});
    expect_answer(ciphertexts[i] == expected, "a ciphertext differs from OpenSSL's");
  }
}

void AesClient::finish() { conclude(session_, files_); }

}  // namespace reprise::araki

#include "kdc/enctype.h"

#include <algorithm>

namespace reprise::kdc {
namespace {

constexpr size_t kBlock = sizeof(Block);
constexpr size_t kSha1Block = 64;

size_t blocks_of(const Message& message) { return divide_up(message.text.x.size(), kBlock); }

// Zeros past the end.
SharedBlock block_at(const SharedBytes& text, size_t index) {
  SharedBlock block{};
  const size_t size = std::min(kBlock, text.x.size() - index * kBlock);
  std::copy_n(&text.x[index * kBlock], size, block.x.begin());
  std::copy_n(&text.a[index * kBlock], size, block.a.begin());
  return block;
}

// As much of it as fits.
void put_block(SharedBytes& text, size_t index, const SharedBlock& block) {
  const size_t size = std::min(kBlock, text.x.size() - index * kBlock);
  std::copy_n(block.x.begin(), size, &text.x[index * kBlock]);
  std::copy_n(block.a.begin(), size, &text.a[index * kBlock]);
}

SharedBlock sum(const SharedBlock& one, const SharedBlock& other) {
  return {one.x ^ other.x, one.a ^ other.a};
}

size_t sha1_blocks(size_t bytes) { return divide_up(bytes + 1 + sizeof(uint64_t), kSha1Block); }

// One block of a padded text that follows HMAC's key block. The padding is public.
void load_sha1_block(Bytes text, size_t index, Component component, std::array<Block, 6>& values) {
  const MutableBytes block = mutable_bytes_of(values).last(kSha1Block);
  const Bytes rest = text.subspan(std::min(index * kSha1Block, text.size()));
  std::fill(std::copy_n(rest.begin(), std::min(rest.size(), kSha1Block), block.begin()),
            block.end(), 0);
  if (component == Component::kX) return;
  if (text.size() / kSha1Block == index) block[rest.size()] = 0x80;
  if (index + 1 == sha1_blocks(text.size())) {
    const uint64_t bits = __builtin_bswap64(8 * (kSha1Block + text.size()));
    std::memcpy(&block[kSha1Block - sizeof bits], &bits, sizeof bits);
  }
}

}  // namespace

Message message_of(const SharedKeys& keys, Bytes ciphertext) {
  Message message{&keys, share_public(ciphertext.first(ciphertext.size() - kMacBytes))};
  std::copy(ciphertext.end() - kMacBytes, ciphertext.end(), message.mac.a.begin());
  return message;
}

// c_j = AES(k, m_j ^ c_(j-1)), and the last two blocks trade places.
void encrypt_texts(BlockEngine& engine, std::span<Message* const> messages) {
  std::vector<Message*> active(messages.begin(), messages.end());
  Secrets<Cipher> ciphers;
  for (size_t index = 0; !active.empty(); ++index) {
    ciphers.clear();
    for (const Message* message : active) {
      const SharedBlock chained = index == 0 ? SharedBlock{} : block_at(message->text, index - 1);
      ciphers.push_back({message->keys, sum(block_at(message->text, index), chained)});
    }
    engine.encrypt(ciphers);
    for (size_t i = 0; i < active.size(); ++i) {
      SharedBytes& text = active[i]->text;
      const bool swaps = index > 0 && index + 1 == blocks_of(*active[i]);
      if (swaps) put_block(text, index, block_at(text, index - 1));
      put_block(text, swaps ? index - 1 : index, ciphers[i].block);
    }
    std::erase_if(active, [&](const Message* message) { return index + 1 == blocks_of(*message); });
  }
}

// The next to last block of CBC is known only once the last has given back what it stole.
void decrypt_texts(BlockEngine& engine, std::span<Message* const> messages) {
  Secrets<Cipher> whole;
  for (const Message* message : messages) {
    for (size_t index = 0; index < std::max<size_t>(blocks_of(*message) - 1, 1); ++index) {
      whole.push_back({message->keys, block_at(message->text, index)});
    }
  }
  engine.decrypt(whole);

  Secrets<Cipher> stolen;
  const Cipher* next = whole.data();
  for (Message* message : messages) {
    const size_t last = blocks_of(*message) - 1;
    next += std::max<size_t>(last, 1);
    if (last == 0) continue;
    const SharedBlock last_plain = sum(next[-1].block, block_at(message->text, last));
    put_block(message->text, last, last_plain);
    stolen.push_back({message->keys, sum(next[-1].block, block_at(message->text, last))});
  }
  engine.decrypt(stolen);

  next = whole.data();
  const Cipher* next_stolen = stolen.data();
  for (Message* message : messages) {
    const size_t last = blocks_of(*message) - 1;
    SharedBlock chained{};
    for (size_t index = 0; index < std::max<size_t>(last, 1); ++index, ++next) {
      const SharedBlock plain = sum((index + 1 == last ? next_stolen++ : next)->block, chained);
      chained = block_at(message->text, index);
      put_block(message->text, index, plain);
    }
  }
}

// HMAC = SHA1(k ^ opad, SHA1(k ^ ipad, text)). The states after the two key blocks are stored.
void add_macs(BlockEngine& engine, std::span<Message* const> messages) {
  std::vector<Message*> active(messages.begin(), messages.end());
  Secrets<Compression> states(active.size());
  for (size_t index = 0; !active.empty(); ++index) {
    const auto is_outer = [&](size_t i) { return index == sha1_blocks(active[i]->text.x.size()); };
    for (size_t i = 0; i < active.size(); ++i) {
      for (const Component component : kComponents) {
        const UsageKeys& keys = component_of(*active[i]->keys, component);
        auto& values = component_of(states[i], component);
        if (is_outer(i)) {
          load_sha1_block(bytes_of(values).first(kDigestBytes), 0, component, values);
          std::copy(keys.outer.begin(), keys.outer.end(), values.begin());
        } else {
          load_sha1_block(component_of(active[i]->text, component), index, component, values);
          if (index == 0) std::copy(keys.inner.begin(), keys.inner.end(), values.begin());
        }
      }
    }
    engine.compress(states);
    size_t kept = 0;
    for (size_t i = 0; i < active.size(); ++i) {
      if (is_outer(i)) {
        xor_into(active[i]->mac, 0, SharedBlock{states[i].x[0], states[i].a[0]}, kMacBytes);
      } else {
        active[kept] = active[i];
        states[kept++] = states[i];
      }
    }
    active.resize(kept);
    states.resize(kept);
  }
}

std::vector<bool> macs_are_zero(BlockEngine& engine, std::span<Message* const> messages) {
  Secrets<SharedBlock> macs;
  for (const Message* message : messages) macs.push_back(message->mac);
  return engine.are_zero(macs);
}

}  // namespace reprise::kdc

// Little-endian fields, written to a string and read back with every length checked.
#pragma once

#include <cstring>
#include <string>
#include <type_traits>

#include "core/bytes.h"
#include "core/error.h"

namespace reprise {

class BinaryWriter {
 public:
  void put_bytes(Bytes bytes) { data_.append(text_of(bytes)); }

  template <class T>
  void put(const T& value) {
    static_assert(std::has_unique_object_representations_v<T> || std::is_floating_point_v<T>);
    put_bytes(bytes_of(std::span(&value, 1)));
  }

  const std::string& data() const { return data_; }

 private:
  std::string data_;
};

class BinaryReader {
 public:
  // `source` names the data in errors.
  BinaryReader(Bytes data, std::string source) : left_(data), source_(std::move(source)) {}

  Bytes take_bytes(size_t count) {
    if (count > left_.size()) fail(Fault::kUsage, "{} is truncated", source_);
    const Bytes taken = left_.first(count);
    left_ = left_.subspan(count);
    return taken;
  }

  template <class T>
  T take() {
    static_assert(std::is_trivially_copyable_v<T>);
    T value;
    std::memcpy(&value, take_bytes(sizeof(T)).data(), sizeof(T));
    return value;
  }

  size_t left() const { return left_.size(); }
  const std::string& source() const { return source_; }

  void expect_end() const {
    if (!left_.empty()) fail(Fault::kUsage, "{} has {} bytes too many", source_, left_.size());
  }

 private:
  Bytes left_;
  std::string source_;
};

}  // namespace reprise

#include "gmpfhe/tasks/ckks/decompress.h"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <memory>

#include "core/error.h"

namespace reprise::gmpfhe::ckks {
namespace {

struct Progress {
  size_t read;
  size_t written;
  bool at_end;  // of a stream; another may follow
};

template <class Step>
std::vector<uint8_t> decompress(Bytes data, size_t limit, const std::string& name, Step step) {
  std::vector<uint8_t> result;
  std::vector<uint8_t> piece(kMiB);
  for (;;) {
    const Progress progress = step(data.first(std::min(data.size(), kMiB)), MutableBytes(piece));
    if (progress.written > limit - result.size()) {
      fail(Fault::kUsage, "{} is oversized: it decompresses to more than {} bytes", name, limit);
    }
    result.insert(result.end(), piece.data(), piece.data() + progress.written);
    data = data.subspan(progress.read);
    if (progress.at_end && data.empty()) return result;
    if (progress.read == 0 && progress.written == 0) fail(Fault::kUsage, "{} is truncated", name);
  }
}

}  // namespace

std::vector<uint8_t> decompress_zlib(Bytes data, size_t limit, const std::string& name) {
  constexpr int kEitherHeader = 32;
  z_stream stream{};
  if (inflateInit2(&stream, MAX_WBITS + kEitherHeader) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> owner(&stream, inflateEnd);
  return decompress(data, limit, name, [&](Bytes in, MutableBytes out) {
    stream.next_in = in.data();
    stream.avail_in = static_cast<uInt>(in.size());
    stream.next_out = out.data();
    stream.avail_out = static_cast<uInt>(out.size());
    const int status = inflate(&stream, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR) {
      fail(Fault::kUsage, "{} is damaged: {}", name, stream.msg ? stream.msg : zError(status));
    }
    if (status == Z_STREAM_END) inflateReset(&stream);
    return Progress{in.size() - stream.avail_in, out.size() - stream.avail_out,
                    status == Z_STREAM_END};
  });
}

std::vector<uint8_t> decompress_zstd(Bytes data, size_t limit, const std::string& name) {
  const std::unique_ptr<ZSTD_DCtx, size_t (*)(ZSTD_DCtx*)> stream(ZSTD_createDCtx(), ZSTD_freeDCtx);
  if (!stream) throw std::bad_alloc();
  return decompress(data, limit, name, [&](Bytes in, MutableBytes out) {
    ZSTD_inBuffer source{in.data(), in.size(), 0};
    ZSTD_outBuffer target{out.data(), out.size(), 0};
    const size_t status = ZSTD_decompressStream(stream.get(), &target, &source);
    if (ZSTD_isError(status) != 0) {
      fail(Fault::kUsage, "{} is damaged: {}", name, ZSTD_getErrorName(status));
    }
    return Progress{source.pos, target.pos, status == 0};
  });
}

}  // namespace reprise::gmpfhe::ckks

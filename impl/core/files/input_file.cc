#include "core/files/input_file.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "core/error.h"
#include "core/files/descriptor.h"

namespace reprise {

Buffer<uint8_t> read_whole_file(const std::filesystem::path& path, size_t limit) {
  const auto refuse = [&](const std::string& cause) {
    fail(Fault::kUsage, "cannot read {}: {}", path.string(), cause);
  };
  // Without O_NONBLOCK, opening a pipe would wait for its writer.
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status{};
  if (!file || fstat(file.get(), &status) != 0) refuse(last_system_error());
  if (!S_ISREG(status.st_mode)) {
    refuse(S_ISDIR(status.st_mode) ? "it is a folder" : "it is not a regular file");
  }
  const auto size = static_cast<size_t>(status.st_size);
  if (size > limit) refuse(fmt::format("it is oversized: {} bytes, of at most {}", size, limit));

  Buffer<uint8_t> content(size);
  for (size_t done = 0; done < size;) {
    const ssize_t got = read(file.get(), content.data() + done, size - done);
    if (got <= 0) refuse(got == 0 ? "it shrank while being read" : last_system_error());
    done += static_cast<size_t>(got);
  }
  return content;
}

}  // namespace reprise

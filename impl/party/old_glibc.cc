// Lets a program that was linked with glibc 2.36 start on 2.34, as RHEL 9 has it. The static C++
// runtime calls two newer functions, and the linker's --wrap sends those calls here.
#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <span>

// For std::random_device.
extern "C" uint32_t __wrap_arc4random() {
  uint32_t word = 0;
  if (getentropy(&word, sizeof word) != 0) std::abort();
  return word;
}

#if __GLIBC_PREREQ(2, 35)
namespace {

struct Search {
  uintptr_t address;
  uintptr_t unwind_table = 0;
};

int search_object(dl_phdr_info* object, size_t /*size*/, void* data) {
  auto& search = *static_cast<Search*>(data);
  const std::span segments(object->dlpi_phdr, object->dlpi_phnum);
  const bool holds_address = std::ranges::any_of(segments, [&](const auto& segment) {
    const uintptr_t start = object->dlpi_addr + segment.p_vaddr;
    return segment.p_type == PT_LOAD && search.address - start < segment.p_memsz;
  });
  if (!holds_address) return 0;
  for (const auto& segment : segments) {
    if (segment.p_type == PT_GNU_EH_FRAME)
      search.unwind_table = object->dlpi_addr + segment.p_vaddr;
  }
  return 1;
}

}  // namespace

// For exceptions. The unwinder reads only where the table of the object at `address` is.
extern "C" int __wrap__dl_find_object(void* address, dl_find_object* result) {
  Search search{reinterpret_cast<uintptr_t>(address)};
  if (dl_iterate_phdr(search_object, &search) == 0) return -1;
  *result = {};
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as integers.
  result->dlfo_eh_frame = reinterpret_cast<void*>(search.unwind_table);
  return 0;
}
#endif

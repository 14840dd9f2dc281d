# Writes OUTPUT, the definition of build_info(). Run as a script whenever a source changes.
file(GLOB_RECURSE sources RELATIVE ${IMPL} ${IMPL}/*.cc ${IMPL}/*.h)
list(FILTER sources EXCLUDE REGEX "_test\\.cc$|^testing/")
foreach(source IN LISTS sources)
  file(SHA256 ${IMPL}/${source} hash)
  string(APPEND listing "${source} ${hash}\n")
endforeach()
string(SHA256 id "${listing}")
string(SUBSTRING ${id} 0 16 ID)

file(CONFIGURE OUTPUT ${OUTPUT} @ONLY CONTENT [[
#include "task/program/build_info.h"

#include <fmt/format.h>
#include <openssl/opensslv.h>

reprise::BuildInfo reprise::build_info() {
  return {"@VERSION@", "@ID@", "@COMPILER@", R"(@FLAGS@)",
          {{"OpenSSL", OPENSSL_VERSION_STR},
           {"fmt", fmt::format("{}.{}.{}", FMT_VERSION / 10000, FMT_VERSION / 100 % 100,
                               FMT_VERSION % 100)}}};
}
]])

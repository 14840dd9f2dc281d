# Writes OUTPUT, the definition of kSourceId. Run as a script whenever a source changes.
file(GLOB_RECURSE sources RELATIVE ${IMPL} ${IMPL}/*.cc ${IMPL}/*.h)
list(FILTER sources EXCLUDE REGEX "_test\\.cc$|^testing/")
foreach(source IN LISTS sources)
  file(SHA256 ${IMPL}/${source} hash)
  string(APPEND listing "${source} ${hash}\n")
endforeach()
string(SHA256 id "${listing}")
string(SUBSTRING ${id} 0 16 ID)

file(CONFIGURE OUTPUT ${OUTPUT} @ONLY CONTENT [[
extern const char* const kSourceId = "@ID@";
]])

if(REPRISE_CROSS_CHECK)
  execute_process(
    COMMAND sh ${PROJECT_SOURCE_DIR}/scripts/unpack-foreign-packages.sh ${CMAKE_FIND_ROOT_PATH}
    COMMAND_ERROR_IS_FATAL ANY)
  include_directories(SYSTEM ${CMAKE_FIND_ROOT_PATH}/usr/include/aarch64-linux-gnu)
endif()

# Header-only, so one copy serves every target architecture.
function(reprise_find_headers variable header package)
  find_path(${variable} ${header} NO_CMAKE_FIND_ROOT_PATH)
  if(NOT ${variable})
    message(FATAL_ERROR "${header} is missing; on Debian, install ${package}")
  endif()
  if(NOT ${variable} STREQUAL "/usr/include")
    include_directories(SYSTEM ${${variable}})
  endif()
endfunction()

reprise_find_headers(FMT_HEADERS fmt/format.h libfmt-dev)
reprise_find_headers(JSON_HEADERS nlohmann/json.hpp nlohmann-json3-dev)
reprise_find_headers(UTFCPP_HEADERS utf8cpp/utf8.h libutfcpp-dev)
# Debian has no static libkrb5, so the KDC loads it when it runs.
reprise_find_headers(KRB5_HEADERS krb5.h libkrb5-dev)
reprise_find_headers(CLI11_HEADERS CLI/App.hpp libcli11-dev)

include(${CMAKE_CURRENT_LIST_DIR}/libraries.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/downloads.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/seal.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/embed.cmake)

# A shared C++ library brings the shared C++ runtime, and a program must not have two.
include(CheckLinkerFlag)
check_linker_flag(CXX "-static-libstdc++;-static-libgcc" HAS_STATIC_RUNTIME)
if(HAS_STATIC_RUNTIME AND gmpxx_LIBRARY MATCHES "\\.a$" AND ntl_LIBRARY MATCHES "\\.a$"
   AND NOT REPRISE_SANITIZE)
  set(REPRISE_STATIC_RUNTIME ON)
endif()

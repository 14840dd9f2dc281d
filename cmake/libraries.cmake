# The libraries that ours link. The installed package reads this too.
find_package(Threads REQUIRED)

# Static where it can be, so that one file goes to every host. The first folder that has a library
# in either form wins, which keeps a conda environment's headers with its own libraries.
if(REPRISE_STATIC)
  set(CMAKE_FIND_LIBRARY_SUFFIXES .a .so)
endif()

# reprise_find_library(Name::target library header package)
function(reprise_find_library target library header package)
  find_library(${library}_LIBRARY ${library})
  find_path(${library}_HEADERS ${header})
  if(NOT ${library}_LIBRARY OR NOT ${library}_HEADERS)
    message(FATAL_ERROR "lib${library} or ${header} is missing; on Debian, install ${package}")
  endif()
  add_library(${target} UNKNOWN IMPORTED)
  set_target_properties(${target} PROPERTIES IMPORTED_LOCATION ${${library}_LIBRARY}
                                             INTERFACE_INCLUDE_DIRECTORIES ${${library}_HEADERS})
endfunction()

reprise_find_library(GMP::gmp gmp gmp.h libgmp-dev)
reprise_find_library(GMP::gmpxx gmpxx gmpxx.h libgmp-dev)
target_link_libraries(GMP::gmpxx INTERFACE GMP::gmp)
reprise_find_library(NTL::ntl ntl NTL/ZZ.h libntl-dev)
target_link_libraries(NTL::ntl INTERFACE GMP::gmp Threads::Threads)
reprise_find_library(Sodium::sodium sodium sodium.h libsodium-dev)
reprise_find_library(Secp256k1::secp256k1 secp256k1 secp256k1.h libsecp256k1-dev)
reprise_find_library(Zlib::z z zlib.h zlib1g-dev)
reprise_find_library(Zstd::zstd zstd zstd.h libzstd-dev)
reprise_find_library(Png::png png16 png.h libpng-dev)
target_link_libraries(Png::png INTERFACE Zlib::z)

find_package(OpenSSL 3 REQUIRED)
# A static libcrypto may compress with either, as Debian 13's does.
target_link_libraries(OpenSSL::Crypto INTERFACE Zlib::z Zstd::zstd ${CMAKE_DL_LIBS})

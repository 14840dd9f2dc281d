if(REPRISE_TESTS)
  add_subdirectory(testing)
endif()

# Each layer uses only those above it, and no paper uses another.
reprise_layer(simd EMULATED)
reprise_layer(core EMULATED PARSERS * USES simd OpenSSL::Crypto)
reprise_layer(net PARSERS * USES core OpenSSL::SSL Threads::Threads)
reprise_layer(task PARSERS * USES net)
reprise_layer(math EMULATED USES core)
reprise_layer(circuit EMULATED PARSERS * USES core)
reprise_layer(ot PARSERS *Refus* USES net circuit Sodium::sodium)
reprise_layer(araki EMULATED PARSERS *Refus* USES task math circuit)
reprise_layer(kdc EMULATED PARSERS Enctype.Matches* USES araki ${CMAKE_DL_LIBS})
if(REPRISE_SANITIZE AND NOT REPRISE_FUZZ)
  target_compile_options(araki PRIVATE -O0) # Its kernels, inlined and checked, compile for minutes.
endif()
reprise_layer(hss PARSERS *Refus* Formula.* ProgramText.* USES task math ot GMP::gmpxx)
reprise_layer(gmpfhe PARSERS SealFiles.* CkksParameters.* BgvRing.Bad*
              USES task math ot GMP::gmpxx NTL::ntl SEAL::seal Png::png Zstd::zstd)
reprise_embed(gmpfhe cnn_weights ${CMAKE_CURRENT_SOURCE_DIR}/gmpfhe/cnn/weights.f32)
reprise_embed_mnist(gmpfhe)
reprise_layer(threshold USES task math GMP::gmpxx Secp256k1::secp256k1)
# Limbs stored one by one and loaded as vectors would stall every field operation.
target_compile_options(threshold PRIVATE -fno-tree-slp-vectorize)
reprise_layer(leviosa PARSERS *Refus* *Malformed* USES task math ot)
if(TARGET leviosa-test)
  target_link_libraries(leviosa-test PRIVATE NTL::ntl)
endif()
reprise_layer(party USES araki kdc hss threshold gmpfhe leviosa)
if(REPRISE_STATIC_RUNTIME)
  target_link_options(party INTERFACE -static-libstdc++ -static-libgcc)
  # See party/old_glibc.cc.
  target_link_options(
    party INTERFACE LINKER:--wrap=arc4random,--wrap=_dl_find_object,--undefined=__wrap_arc4random)
endif()

file(GLOB_RECURSE all_sources CONFIGURE_DEPENDS *.cc *.h)
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
string(STRIP "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}} -std=c++20" flags)
add_custom_command(
  OUTPUT build_info.cc
  COMMAND ${CMAKE_COMMAND} -DIMPL=${CMAKE_CURRENT_SOURCE_DIR} -DOUTPUT=build_info.cc
          -DVERSION=${PROJECT_VERSION} -DFLAGS=${flags}
          "-DCOMPILER=${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}"
          -P ${PROJECT_SOURCE_DIR}/cmake/build_info.cmake
  DEPENDS ${all_sources} ${PROJECT_SOURCE_DIR}/cmake/build_info.cmake
  VERBATIM)
target_sources(task PRIVATE build_info.cc)

add_executable(reprise-party party/main.cc)
target_link_libraries(reprise-party PRIVATE party)
if(SKBUILD)
  install(TARGETS reprise-party DESTINATION ${SKBUILD_SCRIPTS_DIR})
else()
  install(TARGETS reprise-party DESTINATION bin)
endif()

if(REPRISE_TESTS)
  add_dependencies(sanitized-tests reprise-party)
  add_subdirectory(fuzz)
endif()

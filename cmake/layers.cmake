# Each folder of impl/ is a layer: a library NAME of its .cc files, a library NAME-tasks of those in
# its tasks/, and a test program of its *_test.cc.

if(REPRISE_TESTS OR REPRISE_SANITIZE OR CMAKE_CROSSCOMPILING)
  set(REPRISE_TESTS ON)
  enable_testing()
  if(CMAKE_CROSSCOMPILING)
    set(INSTALL_GTEST OFF)
    add_subdirectory(/usr/src/googletest googletest EXCLUDE_FROM_ALL SYSTEM)
    target_compile_options(gtest PRIVATE -O0)
  else()
    find_package(GTest CONFIG REQUIRED)
  endif()
  add_custom_target(tests)
  add_custom_target(sanitized-tests)
endif()

# Reading the same headers for every file would take half of the build. The measured program is
# still compiled file by file, so that one file's code cannot change how another's is optimised, and
# shares precompiled headers. Under the sanitizers and for aarch64, each folder is one unit, so two
# files of a folder must not use the same private name.
function(reprise_share_headers target owner)
  if(REPRISE_SANITIZE OR REPRISE_CROSS_CHECK)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    # GCC takes the files of a unit for headers, where a private type would be a mistake.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
    get_target_property(sources ${target} SOURCES)
    foreach(source IN LISTS sources)
      cmake_path(GET source PARENT_PATH folder)
      cmake_path(GET folder FILENAME group)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP "${group}")
    endforeach()
  elseif(target STREQUAL "simd")
    # It comes before the owner, and has one small file.
  elseif(target STREQUAL owner)
    set(headers algorithm array chrono cmath filesystem functional map memory optional set span
                string vector fmt/format.h ${ARGN})
    list(TRANSFORM headers REPLACE ".+" "<\\0>")
    target_precompile_headers(${target} PRIVATE ${headers})
  else()
    target_precompile_headers(${target} REUSE_FROM ${owner})
  endif()
endfunction()

function(reprise_add_test name program seconds)
  add_test(NAME ${name} COMMAND ${program} ${ARGN})
  set_tests_properties(
    ${name} PROPERTIES TIMEOUT ${seconds} FAIL_REGULAR_EXPRESSION "Running 0 tests"
                       ENVIRONMENT REPRISE_PUBLIC_FILES=${PROJECT_SOURCE_DIR}/../shared/data)
endfunction()

function(reprise_library target sources)
  add_library(${target} STATIC EXCLUDE_FROM_ALL ${sources})
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/impl>)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_link_libraries(${target} PUBLIC ${ARGN})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME reprise-${target})
  reprise_share_headers(${target} core)
  if(REPRISE_CROSS_CHECK AND NOT layer_EMULATED AND NOT layer_PARSERS STREQUAL "*")
    target_compile_options(${target} PRIVATE -O0) # the cross-check only links it
  endif()
endfunction()

# reprise_layer(NAME [EMULATED] [INTERNAL] [PARSERS pattern...] USES library... [TASKS_USE library...]).
# PARSERS names the tests of what reads the input of peers and users, which `make test` also runs
# under the sanitizers. Every layer is built for aarch64, and EMULATED marks those whose tests are
# quick enough under qemu. An INTERNAL one is not installed.
function(reprise_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "EMULATED;INTERNAL" "" "PARSERS;USES;TASKS_USE")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cc)
  set(tests ${sources})
  list(FILTER tests INCLUDE REGEX "_test\\.cc$")
  list(FILTER sources EXCLUDE REGEX "(_test|/main)\\.cc$")
  file(GLOB_RECURSE tasks CONFIGURE_DEPENDS ${name}/tasks/*.cc)
  list(REMOVE_ITEM sources ${tasks} "")
  reprise_library(${name} "${sources}" ${layer_USES})
  if(NOT layer_INTERNAL)
    set_property(GLOBAL APPEND PROPERTY REPRISE_LIBRARIES ${name})
  endif()
  set(tested ${name})
  if(tasks)
    reprise_library(${name}-tasks "${tasks}" ${name} task ${layer_TASKS_USE})
    if(NOT layer_EMULATED) # The tests of the others need no oracle or file of a task.
      set(tested ${name}-tasks)
    endif()
  endif()

  if(NOT REPRISE_TESTS OR NOT tests OR (CMAKE_CROSSCOMPILING AND NOT layer_EMULATED))
    return()
  endif()
  add_executable(${name}-test EXCLUDE_FROM_ALL ${tests})
  target_link_libraries(${name}-test PRIVATE ${tested} testing GTest::gtest_main)
  reprise_share_headers(${name}-test testing)
  add_dependencies(tests ${name}-test)
  if(NOT REPRISE_SANITIZE)
    reprise_add_test(${name} ${name}-test 600)
    return()
  endif()

  list(JOIN layer_PARSERS : parsers)
  if(parsers)
    add_dependencies(sanitized-tests ${name}-test)
    reprise_add_test(${name}-parsers ${name}-test 600 --gtest_filter=${parsers})
    set_tests_properties(${name}-parsers PROPERTIES LABELS sanitize)
  endif()
  if(NOT parsers STREQUAL "*")
    reprise_add_test(${name} ${name}-test 3600 --gtest_filter=*-${parsers})
  endif()
endfunction()

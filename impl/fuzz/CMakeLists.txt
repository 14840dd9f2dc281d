# libFuzzer targets, for `make fuzz`. Other test builds only compile them, so that they cannot rot.
set(samples ${PROJECT_SOURCE_DIR}/tests/samples)

# The program fuzz-NAME, from NAME.cc and those layers.
function(reprise_fuzz_program name)
  if(REPRISE_FUZZ)
    add_executable(fuzz-${name} EXCLUDE_FROM_ALL ${name}.cc entry.cc)
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz-${name} OBJECT EXCLUDE_FROM_ALL ${name}.cc)
    target_compile_options(fuzz-${name} PRIVATE -O0)
    add_dependencies(tests fuzz-${name})
  endif()
  target_compile_definitions(fuzz-${name} PRIVATE REPRISE_SAMPLES="${samples}")
  target_link_libraries(fuzz-${name} PRIVATE ${ARGN})
endfunction()

# The target run-fuzz-NAME, which runs that command on a corpus of its own and on the SEEDS.
function(reprise_fuzz_run name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "COMMAND;SEEDS")
  if(REPRISE_FUZZ)
    set(corpus ${CMAKE_CURRENT_BINARY_DIR}/corpus/${name})
    file(MAKE_DIRECTORY ${corpus})
    add_custom_target(
      run-fuzz-${name}
      ${arg_COMMAND} -max_total_time=$$FUZZ_SECONDS -timeout=30 -verbosity=0 -print_funcs=0
      -print_final_stats=1 ${corpus} ${arg_SEEDS}
      USES_TERMINAL)
    add_dependencies(run-fuzz-all run-fuzz-${name})
  endif()
endfunction()

# A parser starts from seeds/NAME and from the stored samples.
function(reprise_fuzzer name)
  reprise_fuzz_program(${name} ${ARGN})
  file(GLOB seeds ${CMAKE_CURRENT_SOURCE_DIR}/seeds/${name})
  reprise_fuzz_run(${name} COMMAND fuzz-${name} -max_len=65536 SEEDS ${seeds} ${samples})
endfunction()

add_custom_target(run-fuzz-all)
reprise_fuzzer(bristol circuit)
reprise_fuzzer(frames net)
reprise_fuzzer(passwords kdc-tasks)
reprise_fuzzer(keys kdc-tasks gmpfhe-tasks hss-tasks threshold-tasks)
reprise_fuzzer(public_files gmpfhe-tasks threshold-tasks)
reprise_fuzzer(programs hss)
reprise_fuzzer(arithmetic_circuits circuit)
reprise_fuzzer(tables araki-tasks hss-tasks threshold-tasks)
reprise_fuzzer(models gmpfhe-tasks)
reprise_fuzzer(packets switch)

reprise_fuzz_program(messages testing kdc-tasks hss-tasks gmpfhe-tasks threshold-tasks leviosa-tasks)
foreach(paper araki hss gmpfhe threshold leviosa)
  reprise_fuzz_run(${paper}_messages COMMAND ${CMAKE_COMMAND} -E env FUZZ_PAPER=${paper}
                   $<TARGET_FILE:fuzz-messages> -max_len=512 -len_control=0)
endforeach()

# The target `tidy` runs clang-tidy on impl/, and `tidy-LAYER` on one layer. Ninja skips what has
# passed, until a file that it reads, the rules or the tool change.
#
# Most of the time goes to system headers, so a folder's sources are read as one unit, and its tests
# as another. The slower `tidy-alone` takes each file by itself, and so also finds a missing #include
# and the unused declarations that clang-tidy reports only in a unit's first file.
set(REPRISE_CLANG_TIDY ${PROJECT_SOURCE_DIR}/.venv/bin/clang-tidy CACHE FILEPATH "The linter")

# Clang cannot read GCC's precompiled headers.
set(without_pch --removed-arg=-include)
foreach(owner impl/CMakeFiles/core impl/testing/CMakeFiles/testing)
  list(APPEND without_pch --removed-arg=${PROJECT_BINARY_DIR}/${owner}.dir/cmake_pch.hxx)
endforeach()

# reprise_tidy(stamps name source...) lints the sources as one unit, and adds its stamp to a list.
function(reprise_tidy stamps name first)
  string(REPLACE / . stamp "${stamps}.${name}")
  set(stamp tidy/${stamp}.passed)
  list(TRANSFORM ARGN PREPEND --extra-arg=-include OUTPUT_VARIABLE others)
  add_custom_command(
    OUTPUT ${stamp}
    COMMAND ${REPRISE_CLANG_TIDY} --quiet -p . ${without_pch} ${others} ${first}
            --extra-arg=-Wp,-dependency-file,${stamp}.d,-MT,${stamp},-sys-header-deps
    COMMAND ${CMAKE_COMMAND} -E touch ${stamp}
    DEPENDS ${first} ${ARGN} .clang-tidy ${REPRISE_CLANG_TIDY}
    DEPFILE ${stamp}.d
    COMMENT "clang-tidy ${name}"
    VERBATIM)
  set(${stamps} ${${stamps}} ${stamp} PARENT_SCOPE)
endfunction()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/impl impl/*.cc)
list(REMOVE_ITEM sources core/fmt_library.cc) # That is fmt's code, and Clang 23 rejects fmt 10's.
foreach(source IN LISTS sources)
  reprise_tidy(alone ${source} ${PROJECT_SOURCE_DIR}/impl/${source})
  cmake_path(GET source PARENT_PATH unit)
  if(source MATCHES "^(fuzz|testing)/|/main\\.cc$") # These belong to programs of their own.
    set(unit ${source})
  elseif(source MATCHES "_test\\.cc$")
    set(unit ${unit}/tests)
  endif()
  list(APPEND units ${unit})
  list(APPEND files_of_${unit} ${PROJECT_SOURCE_DIR}/impl/${source})
endforeach()
add_custom_target(tidy-alone DEPENDS ${alone})

list(REMOVE_DUPLICATES units)
foreach(unit IN LISTS units)
  string(REGEX MATCH "^[^/]+" layer ${unit})
  list(APPEND layers ${layer})
  reprise_tidy(stamps_of_${layer} ${unit} ${files_of_${unit}})
endforeach()

# The examples are projects of their own. This only tells clang-tidy how to read them.
file(GLOB examples CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} examples/*/main.cc)
add_library(examples OBJECT EXCLUDE_FROM_ALL ${examples})
target_link_libraries(examples PRIVATE task araki hss threshold)
foreach(example IN LISTS examples)
  list(APPEND layers examples)
  reprise_tidy(stamps_of_examples ${example} ${PROJECT_SOURCE_DIR}/${example})
endforeach()

add_custom_target(tidy)
list(REMOVE_DUPLICATES layers)
foreach(layer IN LISTS layers)
  add_custom_target(tidy-${layer} DEPENDS ${stamps_of_${layer}})
  add_dependencies(tidy tidy-${layer})
endforeach()

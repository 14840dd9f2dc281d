# What only tests use. None of it is installed.
add_library(testing STATIC EXCLUDE_FROM_ALL adversary.cc pin.cc support.cc roles.cc)
target_link_libraries(testing PUBLIC net GTest::gtest)
if(NOT REPRISE_SANITIZE)
  target_compile_options(testing PUBLIC -O1) # for the test programs too, which then build sooner
endif()
reprise_share_headers(testing testing gtest/gtest.h random)

add_executable(reprise-flipping-party EXCLUDE_FROM_ALL ../party/main.cc flip_one_bit.cc)
target_link_libraries(reprise-flipping-party PRIVATE party)
target_link_options(reprise-flipping-party PRIVATE LINKER:--wrap=sendmsg)
add_dependencies(tests reprise-party reprise-flipping-party)

add_executable(reprise-deviating-party EXCLUDE_FROM_ALL ../party/main.cc deviate.cc)
target_link_libraries(reprise-deviating-party PRIVATE party)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS deviate.cc)
file(STRINGS deviate.cc wrapped REGEX "^#define [A-Z_]+ \"_Z")
list(TRANSFORM wrapped REPLACE ".*\"(.*)\"" "LINKER:--wrap=\\1")
target_link_options(reprise-deviating-party PRIVATE ${wrapped})
if(NOT CMAKE_CROSSCOMPILING)
  add_dependencies(tests reprise-deviating-party)
endif()

add_executable(reprise-pinned-party EXCLUDE_FROM_ALL ../party/main.cc pinned_party.cc)
target_link_libraries(reprise-pinned-party PRIVATE party testing)
add_dependencies(tests reprise-pinned-party)

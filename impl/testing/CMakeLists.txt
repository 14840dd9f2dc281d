# What only tests use. None of it is installed.
add_library(testing STATIC EXCLUDE_FROM_ALL adversary.cc pin.cc support.cc roles.cc)
target_link_libraries(testing PUBLIC net GTest::gtest)
if(NOT REPRISE_SANITIZE)
  target_compile_options(testing PUBLIC -O1) # for the test programs too, which then build sooner
endif()
reprise_share_headers(testing testing gtest/gtest.h random)

add_executable(reprise-test-party EXCLUDE_FROM_ALL test_party.cc cheats.cc)
target_link_libraries(reprise-test-party PRIVATE party testing)
add_dependencies(tests reprise-party reprise-test-party)

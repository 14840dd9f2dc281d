# What find_package(Reprise) needs: a library Reprise::LAYER for each layer, and its headers.
include(CMakePackageConfigHelpers)
set(package lib/cmake/Reprise)

get_property(libraries GLOBAL PROPERTY REPRISE_LIBRARIES)
foreach(library IN LISTS libraries)
  target_include_directories(${library} SYSTEM INTERFACE $<INSTALL_INTERFACE:include/reprise>)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/impl/${library} DESTINATION include/reprise
          FILES_MATCHING PATTERN *.h PATTERN test_*.h EXCLUDE PATTERN tasks EXCLUDE)
endforeach()
target_include_directories(core SYSTEM INTERFACE $<INSTALL_INTERFACE:${FMT_HEADERS}>)
install(TARGETS ${libraries} EXPORT Reprise DESTINATION lib)
install(EXPORT Reprise NAMESPACE Reprise:: FILE RepriseTargets.cmake DESTINATION ${package})

# A SEAL that was built here goes along.
if(TARGET seal)
  get_target_property(seal_build seal BINARY_DIR)
  install(SCRIPT ${seal_build}/cmake_install.cmake)
endif()

configure_file(${CMAKE_CURRENT_LIST_DIR}/RepriseConfig.cmake.in RepriseConfig.cmake @ONLY)
write_basic_package_version_file(RepriseConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/RepriseConfig.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/RepriseConfigVersion.cmake
              ${CMAKE_CURRENT_LIST_DIR}/libraries.cmake DESTINATION ${package})

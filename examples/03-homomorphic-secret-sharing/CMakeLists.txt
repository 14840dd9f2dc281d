cmake_minimum_required(VERSION 3.25)
project(homomorphic-secret-sharing CXX)

find_package(Reprise REQUIRED)
add_executable(homomorphic-secret-sharing main.cc)
target_link_libraries(homomorphic-secret-sharing PRIVATE Reprise::hss)

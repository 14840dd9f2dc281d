cmake_minimum_required(VERSION 3.25)
project(replicated-shares CXX)

find_package(Reprise REQUIRED)
add_executable(replicated-shares main.cc)
target_link_libraries(replicated-shares PRIVATE Reprise::araki)

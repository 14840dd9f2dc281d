cmake_minimum_required(VERSION 3.25)
project(own-task CXX)

find_package(Reprise REQUIRED)
add_executable(own-task main.cc)
target_link_libraries(own-task PRIVATE Reprise::task)

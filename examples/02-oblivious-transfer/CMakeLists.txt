cmake_minimum_required(VERSION 3.25)
project(oblivious-transfer CXX)

find_package(Reprise REQUIRED)
add_executable(oblivious-transfer main.cc)
target_link_libraries(oblivious-transfer PRIVATE Reprise::ot)

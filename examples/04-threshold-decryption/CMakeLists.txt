cmake_minimum_required(VERSION 3.25)
project(threshold-decryption CXX)

find_package(Reprise REQUIRED)
add_executable(threshold-decryption main.cc)
target_link_libraries(threshold-decryption PRIVATE Reprise::threshold)

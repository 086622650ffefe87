cmake_minimum_required(VERSION 3.16)
project(flights LANGUAGES CXX)

find_package(boostbin 0.2 REQUIRED)
add_executable(flights flights.cpp)
target_link_libraries(flights PRIVATE boostbin::boostbin)

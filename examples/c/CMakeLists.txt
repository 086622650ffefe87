cmake_minimum_required(VERSION 3.22)
project(rents LANGUAGES C)

find_package(boostbin 0.2 REQUIRED)
add_executable(rents rents.c)
target_link_libraries(rents PRIVATE boostbin::boostbin)

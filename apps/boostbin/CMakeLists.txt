# boostbin-mpi shares these.
file(GLOB commands CONFIGURE_DEPENDS *.cpp)
list(FILTER commands EXCLUDE REGEX "/(main|quick_start).cpp$")
add_library(boostbin_commands STATIC ${commands})
boostbin_cold(boostbin_commands)
target_include_directories(boostbin_commands PUBLIC .)
target_link_libraries(boostbin_commands PUBLIC boostbin_api PRIVATE CLI11::CLI11)
target_compile_definitions(boostbin_commands PRIVATE BOOSTBIN_VERSION="${PROJECT_VERSION}")

add_executable(boostbin main.cpp quick_start.cpp)
target_link_libraries(boostbin PRIVATE boostbin_commands)

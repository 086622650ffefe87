# The library that is installed. It is shared, and its headers include only the standard library's,
# so that a program which uses it needs none of the -dev packages that built it.
set(exports ${PROJECT_SOURCE_DIR}/src/api/exports.map)
add_library(boostbin_shared SHARED)
set_target_properties(boostbin_shared PROPERTIES
  OUTPUT_NAME boostbin EXPORT_NAME boostbin LINK_DEPENDS ${exports}
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_compile_features(boostbin_shared PUBLIC cxx_std_20)
target_link_options(boostbin_shared PRIVATE
  LINKER:--version-script=${exports} LINKER:--no-undefined LINKER:--as-needed)

# These define what include/boostbin declares. Nothing here calls them, so they go in as objects.
foreach(layer boostbin_api boostbin_exchange boostbin_selection)
  target_sources(boostbin_shared PRIVATE $<TARGET_OBJECTS:${layer}>)
  target_link_libraries(boostbin_shared PRIVATE ${layer})
endforeach()

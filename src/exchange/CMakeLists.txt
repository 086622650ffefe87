if(BOOSTBIN_ONNX)
  set(Protobuf_USE_STATIC_LIBS ON)
  find_package(Protobuf)
  find_file(ONNX_SCHEMA onnx/onnx.proto)
endif()
if(NOT (BOOSTBIN_ONNX AND TARGET protobuf::protoc AND TARGET protobuf::libprotobuf-lite AND ONNX_SCHEMA))
  message(STATUS "Building without ONNX export")
  target_sources(boostbin_exchange PRIVATE onnx_absent.cpp)
  return()
endif()

# Loading libonnx's shared library would slow the start of every command. So its schema is compiled
# here, and linked statically with protobuf's small runtime.
cmake_path(GET ONNX_SCHEMA PARENT_PATH schema_folder)
# The linter needs the header too, and it runs without a build.
set(generated ${CMAKE_CURRENT_BINARY_DIR}/onnx.pb.cc)
if(${ONNX_SCHEMA} IS_NEWER_THAN ${generated} OR ${Protobuf_PROTOC_EXECUTABLE} IS_NEWER_THAN ${generated})
  execute_process(COMMAND ${Protobuf_PROTOC_EXECUTABLE} --proto_path ${schema_folder}
    --cpp_out lite:${CMAKE_CURRENT_BINARY_DIR} ${ONNX_SCHEMA} COMMAND_ERROR_IS_FATAL ANY)
endif()
add_library(onnx_schema STATIC ${generated})
target_include_directories(onnx_schema SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
# That archive is not position-independent, so the shared library takes protobuf's shared one.
target_include_directories(onnx_schema SYSTEM PUBLIC ${Protobuf_INCLUDE_DIRS})
target_link_libraries(onnx_schema INTERFACE
  $<IF:$<STREQUAL:$<TARGET_PROPERTY:TYPE>,SHARED_LIBRARY>,-lprotobuf-lite,protobuf::libprotobuf-lite>)
target_compile_options(onnx_schema PRIVATE -w -O1 -fno-sanitize=all)
# Generated code is not linted.
set_target_properties(onnx_schema PROPERTIES EXPORT_COMPILE_COMMANDS OFF UNITY_BUILD OFF
  POSITION_INDEPENDENT_CODE ON)

target_sources(boostbin_exchange PRIVATE onnx_features.cpp onnx_writer.cpp)
target_link_libraries(boostbin_exchange PRIVATE onnx_schema)

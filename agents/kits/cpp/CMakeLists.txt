cmake_minimum_required(VERSION 3.16)
project(my_agent LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

# This also finds the Protobuf that gRPC was built with.
find_package(gRPC CONFIG QUIET)
if(NOT TARGET gRPC::grpc_cpp_plugin OR NOT TARGET protobuf::protoc)
  message(FATAL_ERROR "gRPC or protoc is missing. README.md names the packages to install.")
endif()

set(generated "${PROJECT_BINARY_DIR}/_generated")
file(MAKE_DIRECTORY "${generated}")
set(protos boneyard/agent/v1/agent.proto boneyard/dominoes/v1/dominoes.proto grpc/health/v1/health.proto)
list(TRANSFORM protos PREPEND "${PROJECT_SOURCE_DIR}/proto/" OUTPUT_VARIABLE proto_paths)
set(generated_sources
  "${generated}/boneyard/agent/v1/agent.grpc.pb.cc"
  "${generated}/boneyard/agent/v1/agent.pb.cc"
  "${generated}/boneyard/dominoes/v1/dominoes.pb.cc"
  "${generated}/grpc/health/v1/health.pb.cc")
add_custom_command(
  OUTPUT ${generated_sources}
  COMMAND protobuf::protoc "--cpp_out=${generated}" "--grpc_out=${generated}"
          "--plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin>" ${protos}
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}/proto"
  DEPENDS ${proto_paths}
  VERBATIM)

# A target of its own, since the warnings of generated code are not ours to mend.
add_library(contracts OBJECT ${generated_sources})
set_target_properties(contracts PROPERTIES COMPILE_WARNING_AS_ERROR OFF)
target_include_directories(contracts SYSTEM PUBLIC "${generated}")
target_link_libraries(contracts PUBLIC gRPC::grpc++ gRPC::grpc++_reflection protobuf::libprotobuf)

add_executable(agent src/agent.cpp src/server.cpp src/wire.cpp)
set_target_properties(agent PROPERTIES OUTPUT_NAME my-agent)
target_compile_options(agent PRIVATE -Wall -Wextra -Wpedantic -Wconversion)
target_link_libraries(agent PRIVATE contracts)

# An outside project that uses every installed component.
cmake_minimum_required(VERSION 3.25)
project(components LANGUAGES CXX)

# Imported targets belong to the folder that found them, so each component starts from nothing.
include("${NEEDS}")
file(WRITE "${PROJECT_BINARY_DIR}/empty.cpp" "int main() {}\n")
foreach(component IN LISTS components)
    add_subdirectory(alone ${component})
endforeach()

block()
    set(CMAKE_DISABLE_FIND_PACKAGE_simdjson ON)
    find_package(vigil 0.1 QUIET COMPONENTS testing)
    if(vigil_FOUND OR NOT vigil_NOT_FOUND_MESSAGE MATCHES "'record' needs simdjson")
        message(FATAL_ERROR "A missing package was not reported: ${vigil_NOT_FOUND_MESSAGE}")
    endif()
    find_package(vigil 0.1 REQUIRED OPTIONAL_COMPONENTS testing)
endblock()

find_package(vigil 0.1 REQUIRED COMPONENTS record)
add_executable(consumer record.cpp)
target_link_libraries(consumer PRIVATE vigil::record)
target_compile_options(consumer PRIVATE -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror)

# An outside project, which also checks that Vigil leaves its settings alone.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

function(describe_settings result)
    get_directory_property(options COMPILE_OPTIONS)
    set(${result} "${CMAKE_BUILD_TYPE}|${CMAKE_CXX_FLAGS}|${CMAKE_CXX_STANDARD}|${BUILD_TESTING}|${options}" PARENT_SCOPE)
endfunction()

describe_settings(before)
if(VIGIL_URL)
    include(FetchContent)
    FetchContent_Declare(vigil GIT_REPOSITORY "${VIGIL_URL}" GIT_TAG main)
    FetchContent_MakeAvailable(vigil)
else()
    find_package(vigil 0.1 REQUIRED)
endif()
describe_settings(after)

get_target_property(imposed vigil::vigil INTERFACE_COMPILE_OPTIONS)
if(imposed OR NOT before STREQUAL after)
    message(FATAL_ERROR "Vigil changed the project's settings from '${before}' to '${after}', with '${imposed}'.")
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE vigil::vigil)
target_compile_options(consumer PRIVATE -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror)

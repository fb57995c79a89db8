cmake_minimum_required(VERSION 3.25)
project(vigil VERSION 0.1.0 DESCRIPTION "Complex event processing for C++20" LANGUAGES CXX)

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(GNUInstallDirs)
include(VigilOptions)

# GLOBAL, so that a project which fetches Vigil can name these targets too.
find_package(Boost 1.81 CONFIG REQUIRED GLOBAL)
find_package(fmt 9 CONFIG REQUIRED GLOBAL)

add_library(vigil INTERFACE)
add_library(vigil::vigil ALIAS vigil)
target_compile_features(vigil INTERFACE cxx_std_20)
target_include_directories(vigil INTERFACE
    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
    "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
target_link_libraries(vigil INTERFACE Boost::headers fmt::fmt)

include(VigilTargets)
if(VIGIL_BUILD_TESTS)
    enable_testing()
    include(VigilTesting)
endif()

if(VIGIL_BUILD_RECORD)
    add_subdirectory(src/record)
endif()
if(VIGIL_BUILD_EXAMPLES)
    add_subdirectory(examples)
endif()
if(VIGIL_BUILD_BENCHMARKS)
    find_package(benchmark CONFIG REQUIRED)
    add_subdirectory(benchmarks)
endif()
if(VIGIL_BUILD_TESTS)
    add_subdirectory(tests)
endif()
if(VIGIL_LINT)
    include(VigilLint)
endif()
if(VIGIL_INSTALL)
    include(VigilInstall)
endif()

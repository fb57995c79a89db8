# What to build. Inside another project every part is off, which leaves vigil::vigil.
# On its own, Vigil builds each part whose dependencies it finds.

include(CMakeDependentOption)

set(can_build_record OFF)
set(can_build_tests OFF)
set(can_build_benchmarks OFF)

if(PROJECT_IS_TOP_LEVEL)
    set(CMAKE_CXX_EXTENSIONS OFF)
    set(CMAKE_CXX_STANDARD 20 CACHE STRING "The C++ standard of Vigil's own programs")
    if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
        set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
    endif()

    find_package(date CONFIG QUIET)
    find_package(LibArchive QUIET)
    find_package(ICU QUIET COMPONENTS uc)
    find_package(ZLIB QUIET)
    if(date_FOUND AND LibArchive_FOUND AND ICU_FOUND AND ZLIB_FOUND)
        set(can_build_record ON)
    endif()
    find_package(doctest CONFIG QUIET)
    if(doctest_FOUND)
        set(can_build_tests ON)
    endif()
    find_package(benchmark CONFIG QUIET)
    if(benchmark_FOUND)
        set(can_build_benchmarks ON)
    endif()
endif()

option(VIGIL_BUILD_RECORD "Build vigil::record (needs date, libarchive, ICU and zlib)" ${can_build_record})
cmake_dependent_option(VIGIL_BUILD_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL} VIGIL_BUILD_RECORD OFF)
cmake_dependent_option(VIGIL_BUILD_TESTS "Build the tests (needs doctest)" ${can_build_tests} VIGIL_BUILD_RECORD OFF)
cmake_dependent_option(VIGIL_BUILD_BENCHMARKS "Build the benchmarks (needs Google Benchmark)"
    ${can_build_benchmarks} VIGIL_BUILD_RECORD OFF)
cmake_dependent_option(VIGIL_LINT "Run clang-format and clang-tidy as tests" OFF VIGIL_BUILD_TESTS OFF)
cmake_dependent_option(VIGIL_TEST_PACKAGING "Test the ways to depend on Vigil (needs git)" OFF VIGIL_BUILD_TESTS OFF)
option(VIGIL_WARNINGS_AS_ERRORS "Fail on a warning in Vigil's own code" ${PROJECT_IS_TOP_LEVEL})
option(VIGIL_INSTALL "Add Vigil's install and CPack rules" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL)
    foreach(part RECORD EXAMPLES TESTS BENCHMARKS)
        message(STATUS "VIGIL_BUILD_${part}: ${VIGIL_BUILD_${part}}")
    endforeach()
endif()

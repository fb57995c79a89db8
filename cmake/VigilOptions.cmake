# Which programs to build. There are none unless they are asked for, as the presets do.

include(CMakeDependentOption)
get_property(absent GLOBAL PROPERTY VIGIL_ABSENT_COMPONENTS)

option(VIGIL_BUILD_EXAMPLES "Build the examples" OFF)
cmake_dependent_option(VIGIL_BUILD_TESTS "Build the tests (needs doctest)" OFF PROJECT_IS_TOP_LEVEL OFF)
cmake_dependent_option(VIGIL_BUILD_BENCHMARKS "Build the benchmarks (needs Google Benchmark)" OFF PROJECT_IS_TOP_LEVEL OFF)
cmake_dependent_option(VIGIL_BUILD_FUZZER "Build the fuzzer of the readers (needs clang)" OFF VIGIL_BUILD_RECORD OFF)

# These let the builds of `./dev test` share out the work.
cmake_dependent_option(VIGIL_TEST_DOCS "Compile the manual's examples" ON VIGIL_BUILD_TESTS OFF)
cmake_dependent_option(VIGIL_TEST_MEMORY "Count the engine's allocations" ON VIGIL_BUILD_TESTS OFF)
cmake_dependent_option(VIGIL_TEST_TWINS "Compile the valid twin of each misuse" ON VIGIL_BUILD_TESTS OFF)
cmake_dependent_option(VIGIL_TEST_PACKAGING "Test the ways to depend on Vigil (needs git)" OFF
    "VIGIL_BUILD_TESTS;VIGIL_INSTALL" OFF)
cmake_dependent_option(VIGIL_TEST_RACES "Run the tests of threads under ThreadSanitizer" OFF VIGIL_BUILD_TESTS OFF)
cmake_dependent_option(VIGIL_LINT "Run clang-format and clang-tidy as tests (needs clang 22)" OFF VIGIL_BUILD_TESTS OFF)

if(absent AND (VIGIL_BUILD_TESTS OR VIGIL_BUILD_BENCHMARKS))
    list(JOIN absent ", " absent)
    message(FATAL_ERROR "VIGIL_BUILD_TESTS and VIGIL_BUILD_BENCHMARKS need every component, and these are off: ${absent}")
endif()

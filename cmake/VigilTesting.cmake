# The kinds of test: any command, doctest programs, code that must not compile, and the examples in the docs.

find_package(doctest CONFIG REQUIRED)
include(VigilPrelude)

# vigil_add_check(<name> <command>...)
# The name is prefixed with the compiler's, because `./dev test` reports two builds as one run.
function(vigil_add_check name)
    string(TOLOWER "${CMAKE_CXX_COMPILER_ID}" compiler)
    add_test(NAME ${compiler}/${name} COMMAND ${ARGN})
    set_tests_properties(${compiler}/${name} PROPERTIES TIMEOUT 600)
endfunction()

add_library(vigil_test_main OBJECT "${PROJECT_SOURCE_DIR}/tests/main.cpp")
target_link_libraries(vigil_test_main PUBLIC doctest::doctest)
target_include_directories(vigil_test_main PUBLIC "${PROJECT_SOURCE_DIR}/tests")
target_compile_definitions(vigil_test_main PUBLIC
    DOCTEST_CONFIG_SUPER_FAST_ASSERTS
    VIGIL_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
    VIGIL_SHARED_DIR="${PROJECT_SOURCE_DIR}/../shared")
vigil_own_code(vigil_test_main)

set(VIGIL_TESTS_LEFT_OUT "" CACHE STRING "The test programs that this build leaves to another, unless asked by name")

# vigil_add_test(<name> <source>... [LINK <library>...])
# A doctest program, test_<name>.
function(vigil_add_test name)
    vigil_add_program(test_${name} ${ARGN})
    target_link_libraries(test_${name} PRIVATE vigil_test_main)
    if(name IN_LIST VIGIL_TESTS_LEFT_OUT)
        set_target_properties(test_${name} PROPERTIES EXCLUDE_FROM_ALL ON)
    else()
        vigil_add_check(${name} test_${name})
    endif()
endfunction()

# vigil_add_no_exceptions_test(<name> <source>...)
# A program with its own main(), built without exceptions or RTTI, that passes by returning 0.
function(vigil_add_no_exceptions_test name)
    vigil_add_program(test_${name} ${ARGN})
    target_compile_options(test_${name} PRIVATE -fno-exceptions -fno-rtti)
    set_target_properties(test_${name} PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
    vigil_add_check(${name} test_${name})
endfunction()

include(VigilThreadTests)
include(VigilMisuse)
include(VigilDocs)

# How Vigil's own code is built. Everything here is PRIVATE, so none of it reaches a user's flags.

function(vigil_enable_warnings target)
    if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
        target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wconversion -Wshadow)
    endif()
    set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${VIGIL_WARNINGS_AS_ERRORS})
endfunction()

# Holds a target to the project's warnings and to clang-tidy.
function(vigil_own_code target)
    vigil_enable_warnings(${target})
    set_property(GLOBAL APPEND PROPERTY VIGIL_OWN_TARGETS ${target})
endfunction()

# For a target of small files, whose headers are most of what they cost to compile and to lint.
# An optimised build keeps them apart, since g++ inlines less in a large file.
function(vigil_compile_as_one target)
    if(CMAKE_BUILD_TYPE STREQUAL "Debug")
        set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    endif()
endfunction()

# Lists a target's sources by their full paths.
function(vigil_sources_of target result)
    get_target_property(folder ${target} SOURCE_DIR)
    get_target_property(sources ${target} SOURCES)
    list(TRANSFORM sources PREPEND "${folder}/" REGEX "^[^/]")
    set(${result} "${sources}" PARENT_SCOPE)
endfunction()

# vigil_use_prelude(<target> [vigil_outside_prelude])
# Starts a target from the precompiled headers, if this build has them. Its flags must be those of the whole build, and
# its warnings already set. The outside prelude has none of Vigil's headers. A later call overrides an earlier one.
function(vigil_use_prelude target)
    set(prelude ${ARGN} vigil_prelude)
    list(GET prelude 0 prelude)
    if(TARGET ${prelude})
        target_precompile_headers(${target} REUSE_FROM ${prelude})
        target_compile_options(${target} PRIVATE
            "$<TARGET_PROPERTY:$<TARGET_PROPERTY:PRECOMPILE_HEADERS_REUSE_FROM>,VIGIL_USER_OPTIONS>")
        vigil_compile_quickly(${target})
    endif()
endfunction()

# For code that users copy, which must not owe vigil.hpp to the prelude. g++ is the one that checks.
function(vigil_use_fair_prelude target source)
    file(STRINGS "${source}" headers REGEX "^#include <vigil/")
    set(lines ${headers})
    list(TRANSFORM headers REPLACE "^#include <([^>]+)>.*" "${PROJECT_SOURCE_DIR}/include/\\1")
    foreach(header IN LISTS headers)
        file(STRINGS "${header}" included REGEX "^#include <vigil/")
        list(APPEND lines ${included})
    endforeach()
    if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND NOT lines MATCHES "<vigil/vigil.hpp>")
        vigil_use_prelude(${target} vigil_outside_prelude)
    else()
        vigil_use_prelude(${target})
    endif()
endfunction()

# vigil_add_syntax_check(<target> <source>...)
# Code that must compile but is never run. Skipping the machine code saves more than half of the time.
function(vigil_add_syntax_check target)
    add_library(${target} OBJECT ${ARGN})
    set_property(TARGET ${target} PROPERTY
        CXX_COMPILER_LAUNCHER "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/scripts/syntax_only.sh" ${VIGIL_TOOL_LAUNCHER})
endfunction()

# vigil_add_program(<target> <source>... [LINK <library>...])
# An executable on vigil::vigil, written to bin/ in the build folder.
function(vigil_add_program target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" LINK)
    add_executable(${target} ${arg_UNPARSED_ARGUMENTS})
    target_link_libraries(${target} PRIVATE vigil::vigil ${arg_LINK})
    set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
    vigil_own_code(${target})
    vigil_use_prelude(${target})
endfunction()

# vigil_check_program(<target> <source>... [LINK <library>...])
# The same, but only checked to compile.
function(vigil_check_program target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" LINK)
    vigil_add_syntax_check(${target} ${arg_UNPARSED_ARGUMENTS})
    target_link_libraries(${target} PRIVATE vigil::vigil ${arg_LINK})
    vigil_own_code(${target})
    vigil_use_prelude(${target})
endfunction()

# vigil_add_benchmark(<part> <source>... [LINK <library>...])
# The program vigil_bench_<part>, for `./dev bench <part>`. A debug build has it only for clang-tidy to compile.
function(vigil_add_benchmark part)
    if(CMAKE_BUILD_TYPE STREQUAL "Debug")
        vigil_check_program(vigil_bench_${part} ${ARGN})
        set_target_properties(vigil_bench_${part} PROPERTIES EXCLUDE_FROM_ALL ON)
    else()
        vigil_add_program(vigil_bench_${part} ${ARGN})
    endif()
endfunction()

# vigil_add_example(<name> [LINK <library>...])
# Builds <name>.cpp for `./dev example <name>`. With no arguments it must print expected/<name>.txt.
# It is left out if a component that it links is.
function(vigil_add_example name)
    vigil_components_among(uses lacks ${ARGN})
    if(lacks)
        return()
    endif()
    vigil_add_program(example_${name} ${name}.cpp ${ARGN})
    vigil_use_fair_prelude(example_${name} ${name}.cpp)
    if(VIGIL_BUILD_TESTS)
        vigil_add_check(example/${name} "${CMAKE_COMMAND}"
            "-DPROGRAM=$<TARGET_FILE:example_${name}>" "-DFOLDER=${CMAKE_CURRENT_BINARY_DIR}"
            "-DEXPECTED=${CMAKE_CURRENT_SOURCE_DIR}/expected/${name}.txt"
            -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/scripts/check_output.cmake")
    endif()
endfunction()

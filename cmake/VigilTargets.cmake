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

# vigil_add_component(<name> <source>...)
# The compiled library vigil::<name>.
function(vigil_add_component name)
    add_library(vigil_${name} ${ARGN})
    add_library(vigil::${name} ALIAS vigil_${name})
    set_target_properties(vigil_${name} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON)
    vigil_compile_as_one(vigil_${name})
    vigil_own_code(vigil_${name})
endfunction()

# vigil_add_program(<target> <source>... [LINK <library>...])
# An executable on vigil::vigil, written to bin/ in the build folder.
function(vigil_add_program target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" LINK)
    add_executable(${target} ${arg_UNPARSED_ARGUMENTS})
    target_link_libraries(${target} PRIVATE vigil::vigil ${arg_LINK})
    set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
    vigil_own_code(${target})
endfunction()

# vigil_add_example(<name> [LINK <library>...])
# Builds <name>.cpp for `./dev example <name>`. With no arguments it must print expected/<name>.txt.
function(vigil_add_example name)
    vigil_add_program(example_${name} ${name}.cpp ${ARGN})
    if(VIGIL_BUILD_TESTS)
        vigil_add_check(example/${name} "${CMAKE_COMMAND}"
            "-DPROGRAM=$<TARGET_FILE:example_${name}>" "-DFOLDER=${CMAKE_CURRENT_BINARY_DIR}"
            "-DEXPECTED=${CMAKE_CURRENT_SOURCE_DIR}/expected/${name}.txt"
            -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/scripts/check_output.cmake")
    endif()
endfunction()

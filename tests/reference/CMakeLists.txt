# The engine against a reference interpreter. Rules are generated into one driver, which check.py feeds.

find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
set(python "${Python3_EXECUTABLE}" -B)

set(VIGIL_REFERENCE_SHARE 1/1 CACHE STRING "Which of the generated rules to build: 1/2 is the first of two halves")

set(rules "")
foreach(part RANGE 1 2)
    list(APPEND rules "${CMAKE_CURRENT_BINARY_DIR}/rules_${part}.cpp")
endforeach()
list(PREPEND rules "${CMAKE_CURRENT_BINARY_DIR}/fast_paths.cpp")
# Optimising doubles the time that a rule takes to compile, so it is kept for one rule on each fast path.
set_source_files_properties("${CMAKE_CURRENT_BINARY_DIR}/fast_paths.cpp" PROPERTIES
    COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-O2> SKIP_PRECOMPILE_HEADERS ON)

file(GLOB_RECURSE scripts CONFIGURE_DEPENDS *.py)
add_custom_command(OUTPUT ${rules}
    COMMAND ${python} "${CMAKE_CURRENT_SOURCE_DIR}/generate.py" ${VIGIL_REFERENCE_SHARE} ${rules}
    DEPENDS ${scripts} ../cases.txt regressions.txt
    COMMENT "Generating the rules to compare with the reference")

vigil_add_program(reference_driver driver/main.cpp ${rules})
target_include_directories(reference_driver PRIVATE .)

foreach(check cases fast_paths random_streams)
    vigil_add_check(reference/${check} ${python} "${CMAKE_CURRENT_SOURCE_DIR}/check.py" ${check}
        $<TARGET_FILE:reference_driver> ${VIGIL_REFERENCE_SHARE})
endforeach()

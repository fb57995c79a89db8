# The engine against a reference interpreter. Rules are generated into one driver, which check.py feeds.

find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
set(python "${Python3_EXECUTABLE}" -B)

set(VIGIL_REFERENCE_SHARE 1/1 CACHE STRING "Which of the generated rules to build: 1/2 is the first of two halves")

set(rules "")
foreach(part RANGE 1 2)
    list(APPEND rules "${CMAKE_CURRENT_BINARY_DIR}/rules_${part}.cpp")
endforeach()
set(fast_paths "${CMAKE_CURRENT_BINARY_DIR}/fast_paths.cpp")

file(GLOB_RECURSE scripts CONFIGURE_DEPENDS *.py)
add_custom_command(OUTPUT ${fast_paths} ${rules}
    COMMAND ${python} "${CMAKE_CURRENT_SOURCE_DIR}/generate.py" ${VIGIL_REFERENCE_SHARE} ${fast_paths} ${rules}
    DEPENDS ${scripts} ../cases.txt regressions.txt
    COMMENT "Generating the rules to compare with the reference")

# Optimising doubles the time that a rule takes to compile, so it is kept for one rule on each fast path.
add_library(reference_fast_paths OBJECT ${fast_paths})
target_link_libraries(reference_fast_paths PUBLIC vigil::durable)
target_include_directories(reference_fast_paths PUBLIC .)
vigil_enable_warnings(reference_fast_paths)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    target_compile_options(reference_fast_paths PRIVATE -O1)
else()
    vigil_use_prelude(reference_fast_paths)
endif()

vigil_add_program(reference_driver driver/main.cpp ${rules} LINK reference_fast_paths)

set(checks cases random_streams)
if(VIGIL_REFERENCE_SHARE MATCHES "^1/")
    list(APPEND checks fast_paths)
endif()
foreach(check IN LISTS checks)
    vigil_add_check(reference/${check} ${python} "${CMAKE_CURRENT_SOURCE_DIR}/check.py" ${check}
        $<TARGET_FILE:reference_driver> ${VIGIL_REFERENCE_SHARE})
endforeach()

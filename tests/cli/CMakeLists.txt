# Programs are run as a user would run them: the one in docs/command-line.md, and the demo.
find_package(Python3 REQUIRED COMPONENTS Interpreter)

set(scripts command_line)
if(TARGET vigil_demo)
    list(APPEND scripts demo timeline)
endif()

foreach(script IN LISTS scripts)
    vigil_add_check(cli/${script} "${CMAKE_COMMAND}" -E env "VIGIL_PROGRAMS=${PROJECT_BINARY_DIR}/bin"
        "${Python3_EXECUTABLE}" -B "${CMAKE_CURRENT_SOURCE_DIR}/test_${script}.py")
endforeach()

# Programs are run as a user would run them: the one in docs/command-line.md, and the demo.
find_package(Python3 REQUIRED COMPONENTS Interpreter)

add_executable(test_watch $<TARGET_OBJECTS:doc_command-line_1>)
target_link_libraries(test_watch PRIVATE vigil::cli)
set_target_properties(test_watch PROPERTIES LINKER_LANGUAGE CXX RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

set(scripts command_line)
if(TARGET vigil_demo)
    list(APPEND scripts demo)
    # The page is the same whichever compiler made it, so only one of the builds starts a browser.
    if(NOT VIGIL_LINT)
        list(APPEND scripts timeline)
    endif()
endif()

foreach(script IN LISTS scripts)
    vigil_add_check(cli/${script} "${CMAKE_COMMAND}" -E env "VIGIL_PROGRAMS=${PROJECT_BINARY_DIR}/bin"
        "${Python3_EXECUTABLE}" -B "${CMAKE_CURRENT_SOURCE_DIR}/test_${script}.py")
endforeach()

add_subdirectory(agent)
add_subdirectory(calendar)
add_subdirectory(engine)
add_subdirectory(history)
add_subdirectory(geo)
add_subdirectory(inspect)
add_subdirectory(live)
add_subdirectory(record)
add_subdirectory(reference)
add_subdirectory(subscription)
add_subdirectory(scenario)
add_subdirectory(testing)
add_subdirectory(cli)

vigil_add_misuse_tests(misuse)

# One compiler is enough for the manual, except for the page whose program the command-line tests run.
file(GLOB pages CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/README.md" "${PROJECT_SOURCE_DIR}/docs/*.md")
if(NOT VIGIL_TEST_DOCS)
    list(FILTER pages INCLUDE REGEX "/command-line.md$")
endif()
set(VIGIL_DOC_PROGRAMS command-line_1)
vigil_add_doc_tests(${pages})
set_target_properties(doc_command-line_1 PROPERTIES
    OUTPUT_NAME test_watch RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

if(VIGIL_TEST_PACKAGING)
    add_subdirectory(package)
endif()

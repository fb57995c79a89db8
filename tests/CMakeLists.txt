add_subdirectory(engine)
add_subdirectory(inspect)
add_subdirectory(record)
add_subdirectory(reference)
add_subdirectory(testing)
add_subdirectory(cli)

vigil_add_misuse_tests(misuse)

# The build that lints is the slow one, and one compiler is enough for the manual.
if(NOT VIGIL_LINT)
    file(GLOB pages CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/README.md" "${PROJECT_SOURCE_DIR}/docs/*.md")
    vigil_add_doc_tests(${pages})
endif()

if(VIGIL_TEST_PACKAGING)
    add_subdirectory(package)
endif()

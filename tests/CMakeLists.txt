add_subdirectory(engine)
add_subdirectory(inspect)
add_subdirectory(record)
add_subdirectory(reference)
add_subdirectory(testing)
add_subdirectory(cli)

vigil_add_misuse_tests(misuse)

# One compiler is enough for the manual, except for the page whose program the command-line tests run.
file(GLOB pages CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/README.md" "${PROJECT_SOURCE_DIR}/docs/*.md")
if(VIGIL_LINT)
    list(FILTER pages INCLUDE REGEX "command-line")
endif()
vigil_add_doc_tests(${pages})

if(VIGIL_TEST_PACKAGING)
    add_subdirectory(package)
endif()

# Install rules, the files that find_package(vigil) reads, and CPack.

include(CMakePackageConfigHelpers)
set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/vigil")

install(DIRECTORY include/vigil TYPE INCLUDE PATTERN record EXCLUDE)
install(TARGETS vigil EXPORT vigil-targets)
install(EXPORT vigil-targets NAMESPACE vigil:: DESTINATION "${package_dir}")

# An export of their own, which is loaded, with its dependencies, only for those who ask for a component.
if(VIGIL_BUILD_RECORD)
    install(DIRECTORY include/vigil/record DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/vigil")
    install(TARGETS vigil_record vigil_html vigil_testing EXPORT vigil-record-targets)
    install(EXPORT vigil-record-targets NAMESPACE vigil:: DESTINATION "${package_dir}")
endif()
if(VIGIL_BUILD_CLI)
    install(TARGETS vigil_cli EXPORT vigil-record-targets)
endif()

write_basic_package_version_file(vigil-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/vigil-config.cmake "${PROJECT_BINARY_DIR}/vigil-config-version.cmake" DESTINATION "${package_dir}")
install(FILES LICENSE TYPE DOC)

if(PROJECT_IS_TOP_LEVEL)
    set(CPACK_GENERATOR TGZ)
    set(CPACK_PACKAGE_VENDOR "The Vigil authors")
    set(CPACK_PACKAGE_CONTACT "The Vigil authors")
    set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
    set(CPACK_SOURCE_IGNORE_FILES "/\\\\.git/" "/build/")
    set(CPACK_DEBIAN_PACKAGE_NAME libvigil-dev)
    set(CPACK_DEBIAN_PACKAGE_DEPENDS "libboost1.81-dev | libboost-dev (>= 1.81), libfmt-dev (>= 9)")
    set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
        "libarchive-dev, libhowardhinnant-date-dev, libicu-dev, libsimdjson-dev, tzdata, zlib1g-dev")
    include(CPack)
endif()

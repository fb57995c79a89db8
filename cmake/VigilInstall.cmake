# Install rules, the files that find_package(vigil) reads, and CPack.

include(CMakePackageConfigHelpers)
set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/vigil")

install(DIRECTORY include/vigil TYPE INCLUDE)
install(TARGETS vigil EXPORT vigil-targets)
install(EXPORT vigil-targets NAMESPACE vigil:: DESTINATION "${package_dir}")

# Each component has an export and a list of needs, which are loaded only for those who ask for it.
add_custom_target(vigil_libraries)
set(debian_packages "")
get_property(components GLOBAL PROPERTY VIGIL_COMPONENTS)
foreach(name IN LISTS components)
    add_dependencies(vigil_libraries vigil_${name})
    install(TARGETS vigil_${name} EXPORT vigil-${name}-targets)
    install(EXPORT vigil-${name}-targets NAMESPACE vigil:: DESTINATION "${package_dir}")

    get_target_property(uses vigil_${name} VIGIL_USES)
    get_target_property(packages vigil_${name} VIGIL_PACKAGES)
    file(CONFIGURE OUTPUT vigil-${name}-needs.cmake CONTENT "set(uses \"${uses}\")\nset(packages \"${packages}\")\n")
    install(FILES "${PROJECT_BINARY_DIR}/vigil-${name}-needs.cmake" DESTINATION "${package_dir}")

    get_target_property(debian vigil_${name} VIGIL_DEBIAN)
    list(APPEND debian_packages ${debian})
endforeach()

write_basic_package_version_file(vigil-config-version.cmake COMPATIBILITY SameMajorVersion)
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
    list(REMOVE_DUPLICATES debian_packages)
    list(JOIN debian_packages ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS)
    include(CPack)
endif()

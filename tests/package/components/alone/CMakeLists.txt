# Links the whole of one component, with the packages that only the others need out of sight.
foreach(package IN LISTS every_package)
    if(NOT package IN_LIST packages_of_${component})
        set(CMAKE_DISABLE_FIND_PACKAGE_${package} ON)
    endif()
endforeach()

find_package(vigil 0.1 REQUIRED COMPONENTS ${component})
add_executable(only_${component} "${PROJECT_BINARY_DIR}/empty.cpp")
target_link_libraries(only_${component} PRIVATE vigil::${component})

get_target_property(type vigil::${component} TYPE)
if(type STREQUAL "STATIC_LIBRARY")
    set_target_properties(only_${component} PROPERTIES LINK_LIBRARY_OVERRIDE "WHOLE_ARCHIVE,vigil::${component}")
endif()

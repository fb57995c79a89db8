# What each component may look for: its own packages, and those of the components that it uses.
set(needs "")
set(every_package "")
get_property(components GLOBAL PROPERTY VIGIL_COMPONENTS)
foreach(name IN LISTS components)
    get_target_property(packages_of_${name} vigil_${name} VIGIL_PACKAGES)
    list(TRANSFORM packages_of_${name} REPLACE " .*" "")
    get_target_property(uses vigil_${name} VIGIL_USES)
    foreach(used IN LISTS uses)
        list(APPEND packages_of_${name} ${packages_of_${used}})
    endforeach()
    list(APPEND every_package ${packages_of_${name}})
    string(APPEND needs "set(packages_of_${name} ${packages_of_${name}})\n")
endforeach()
list(REMOVE_DUPLICATES every_package)
file(CONFIGURE OUTPUT needs.cmake CONTENT "set(components ${components})\nset(every_package ${every_package})\n${needs}")

foreach(route install cpack fetch)
    add_test(NAME package/${route} COMMAND "${CMAKE_COMMAND}"
        "-DROUTE=${route}"
        "-DSOURCE=${PROJECT_SOURCE_DIR}"
        "-DBUILD=${PROJECT_BINARY_DIR}"
        "-DNEEDS=${CMAKE_CURRENT_BINARY_DIR}/needs.cmake"
        "-DSCRATCH=${CMAKE_CURRENT_BINARY_DIR}/${route}"
        "-DGENERATOR=${CMAKE_GENERATOR}"
        "-DCOMPILER=${CMAKE_CXX_COMPILER}"
        -P "${CMAKE_CURRENT_SOURCE_DIR}/check_route.cmake")
endforeach()

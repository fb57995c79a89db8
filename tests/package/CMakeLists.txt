foreach(route install cpack fetch)
    add_test(NAME package/${route} COMMAND "${CMAKE_COMMAND}"
        "-DROUTE=${route}"
        "-DSOURCE=${PROJECT_SOURCE_DIR}"
        "-DSCRATCH=${CMAKE_CURRENT_BINARY_DIR}/${route}"
        "-DGENERATOR=${CMAKE_GENERATOR}"
        "-DCOMPILER=${CMAKE_CXX_COMPILER}"
        -P "${CMAKE_CURRENT_SOURCE_DIR}/check_route.cmake")
endforeach()

# clang-format and clang-tidy, as tests. The version is fixed because their verdicts change between releases.

find_program(VIGIL_CLANG_FORMAT clang-format-19 REQUIRED)
find_program(VIGIL_CLANG_TIDY clang-tidy-19 REQUIRED)

add_test(NAME format COMMAND "${PROJECT_SOURCE_DIR}/dev" format --check)

# A target that is compiled as one file has that file in the build folder, so the settings must be found there too.
foreach(settings .clang-tidy tests/.clang-tidy)
    configure_file("${PROJECT_SOURCE_DIR}/${settings}" "${PROJECT_BINARY_DIR}/${settings}" COPYONLY)
endforeach()

# One test per source file, so that they run in parallel. Headers are checked through the files that include them.
get_property(targets GLOBAL PROPERTY VIGIL_OWN_TARGETS)
set(files "")
foreach(target IN LISTS targets)
    # A target that is compiled as one file is checked as one.
    get_target_property(is_one_file ${target} UNITY_BUILD)
    if(is_one_file)
        get_target_property(folder ${target} BINARY_DIR)
        add_test(NAME tidy/${target} COMMAND "${VIGIL_CLANG_TIDY}" --quiet -p "${PROJECT_BINARY_DIR}"
            --checks=-bugprone-suspicious-include
            "${folder}/CMakeFiles/${target}.dir/Unity/unity_0_cxx.cxx")
        continue()
    endif()
    get_target_property(folder ${target} SOURCE_DIR)
    get_target_property(sources ${target} SOURCES)
    foreach(source IN LISTS sources)
        cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${folder}" NORMALIZE)
        cmake_path(IS_PREFIX PROJECT_BINARY_DIR "${source}" generated)
        cmake_path(RELATIVE_PATH source BASE_DIRECTORY "${PROJECT_SOURCE_DIR}")
        if(source MATCHES "\\.cpp$" AND NOT generated AND NOT source MATCHES "^benchmarks/yardstick/")
            list(APPEND files "${source}")
        endif()
    endforeach()
endforeach()
list(REMOVE_DUPLICATES files)

foreach(file IN LISTS files)
    add_test(NAME tidy/${file}
        COMMAND "${VIGIL_CLANG_TIDY}" --quiet -p "${PROJECT_BINARY_DIR}" "${file}"
        WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
endforeach()

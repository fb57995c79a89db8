# The linters, as tests. Their versions are fixed because their verdicts change between releases.
# They need only the preludes to be built, by the clang of clang-tidy's own release.

find_program(VIGIL_CLANG_TIDY clang-tidy-22 REQUIRED)
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

add_test(NAME format COMMAND "${PROJECT_SOURCE_DIR}/dev" format --check)
add_test(NAME layers COMMAND "${CMAKE_COMMAND}" "-DHEADERS=${PROJECT_SOURCE_DIR}/include/vigil"
    -P "${CMAKE_CURRENT_SOURCE_DIR}/check_layers.cmake")
add_test(NAME manual COMMAND "${Python3_EXECUTABLE}" -B "${CMAKE_CURRENT_SOURCE_DIR}/check_manual.py"
    "${CMAKE_CXX_COMPILER}")

# A target that is compiled as one file has that file in the build folder, so the settings must be found there too.
foreach(folder . benchmarks examples tests)
    configure_file("${PROJECT_SOURCE_DIR}/${folder}/.clang-tidy" "${PROJECT_BINARY_DIR}/${folder}/.clang-tidy" COPYONLY)
endforeach()

# clang-tidy passes over the prelude, and so over vigil.hpp and its instantiations, a third of each file's time.
# It reads them in these programs, which between them use most of the core's templates.
foreach(target test_inspect test_replace test_scenario)
    vigil_use_prelude(${target} vigil_outside_prelude)
endforeach()

add_library(huge_pages OBJECT EXCLUDE_FROM_ALL ../huge_pages.cpp)
vigil_own_code(huge_pages)

# One test per source file, so that they run in parallel. Headers are checked through the files that include them.
set(tidy ${VIGIL_TOOL_LAUNCHER} "${VIGIL_CLANG_TIDY}" --quiet -p "${PROJECT_BINARY_DIR}")
get_property(targets GLOBAL PROPERTY VIGIL_OWN_TARGETS)
set(files "")
foreach(target IN LISTS targets)
    # A target that is compiled as one file is checked as one.
    get_target_property(is_one_file ${target} UNITY_BUILD)
    if(is_one_file)
        get_target_property(folder ${target} BINARY_DIR)
        add_test(NAME tidy/${target} COMMAND ${tidy} --checks=-bugprone-suspicious-include
            "${folder}/CMakeFiles/${target}.dir/Unity/unity_0_cxx.cxx")
        continue()
    endif()
    vigil_sources_of(${target} sources)
    foreach(source IN LISTS sources)
        cmake_path(IS_PREFIX PROJECT_BINARY_DIR "${source}" generated)
        cmake_path(RELATIVE_PATH source BASE_DIRECTORY "${PROJECT_SOURCE_DIR}")
        if(source MATCHES "\\.cpp$" AND NOT generated)
            list(APPEND files "${source}")
        endif()
    endforeach()
endforeach()
list(REMOVE_DUPLICATES files)
list(REVERSE files)  # the examples are the shortest, so with them last the cores finish together

foreach(file IN LISTS files)
    add_test(NAME tidy/${file} COMMAND ${tidy} "${file}" WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
endforeach()

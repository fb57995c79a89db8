# vigil_add_misuse_tests(<folder>)
#
# Each .cpp file in the folder must compile as it is, which is checked if VIGIL_TEST_TWINS is on. With -DMISUSE it
# must not, and the compiler's first error must contain the text of every `// error: ...` comment in the file.
function(vigil_add_misuse_tests folder)
    set(scratch "${CMAKE_CURRENT_BINARY_DIR}/${folder}")
    set(flags "${scratch}/flags.rsp")
    set(prelude "${scratch}/prelude.hpp")
    set(options -std=c++20)
    if(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
        string(APPEND options " -fpch-instantiate-templates")
    endif()
    file(GENERATE OUTPUT "${flags}" CONTENT
        "${options} \"-I$<JOIN:$<TARGET_PROPERTY:vigil,INTERFACE_INCLUDE_DIRECTORIES>,\" \"-I>\"\n")

    # Parsing the library is most of a case's cost, so it is done once. Both compilers look for the .gch by name.
    file(GENERATE OUTPUT "${prelude}" CONTENT "#include <vigil/vigil.hpp>\n")
    add_custom_command(OUTPUT "${prelude}.gch"
        COMMAND ${VIGIL_TOOL_LAUNCHER} "${CMAKE_CXX_COMPILER}" "@${flags}" -x c++-header "${prelude}" -o "${prelude}.gch"
                -MD -MF "${prelude}.d" -MT "${prelude}.gch"
        DEPENDS "${prelude}" "${flags}"
        DEPFILE "${prelude}.d"
        VERBATIM)
    add_custom_target(vigil_${folder}_prelude ALL DEPENDS "${prelude}.gch")

    file(GLOB cases CONFIGURE_DEPENDS "${folder}/*.cpp")
    foreach(case IN LISTS cases)
        cmake_path(GET case STEM name)
        vigil_add_check(${folder}/${name} ${VIGIL_TOOL_LAUNCHER} "${CMAKE_COMMAND}"
            "-DCOMPILER=${CMAKE_CXX_COMPILER}" "-DFLAGS=${flags}" "-DPRELUDE=${prelude}" "-DCASE=${case}"
            "-DWITH_TWIN=${VIGIL_TEST_TWINS}"
            -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/scripts/check_misuse.cmake")
    endforeach()
endfunction()

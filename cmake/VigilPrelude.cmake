# Precompiled headers for the builds that have tests. One serves only the targets whose flags it shares.

# The standard, Boost and fmt headers that vigil.hpp includes.
function(_vigil_list_outside_headers result)
    file(GLOB headers "${PROJECT_SOURCE_DIR}/include/vigil/*/*.hpp")
    list(FILTER headers INCLUDE REGEX "/(core|condition|pattern|view|rule|engine)/[^/]+$")
    set(${result} "")
    foreach(header IN LISTS headers)
        file(STRINGS "${header}" lines REGEX "^#include <")
        list(APPEND ${result} ${lines})
    endforeach()
    list(FILTER ${result} EXCLUDE REGEX "<vigil/")
    list(TRANSFORM ${result} REPLACE "^#include (<[^>]+>).*" "\\1")
    list(REMOVE_DUPLICATES ${result})
    return(PROPAGATE ${result})
endfunction()

# vigil_add_prelude(<target> [<header>...])
# Precompiles the outside headers, and then any that are named.
function(vigil_add_prelude target)
    _vigil_list_outside_headers(outside)
    file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/prelude.cpp" CONTENT "")
    add_library(${target} OBJECT "${PROJECT_BINARY_DIR}/prelude.cpp")
    target_link_libraries(${target} PRIVATE vigil::vigil)
    vigil_enable_warnings(${target})
    target_precompile_headers(${target} PRIVATE ${outside} ${ARGN})
endfunction()

# CMake marks a precompiled header as a system one, which hides its warnings. Only tests/lint wants that.
if(NOT VIGIL_LINT)
    set(CMAKE_PCH_PROLOGUE "")
endif()

# These cost clang nothing until they are used. g++ goes without, so that it notices where the manual forgets one.
set(common_headers "")
if(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
    set(common_headers <boost/describe.hpp> <condition_variable> <deque> <filesystem> <fstream> <map> <mutex> <random>
        <ranges> <set> <sstream> <thread>)
endif()

vigil_add_prelude(vigil_outside_prelude ${common_headers})
vigil_add_prelude(vigil_prelude ${common_headers} <vigil/vigil.hpp>)
vigil_compile_quickly(vigil_outside_prelude)
vigil_compile_quickly(vigil_prelude)

# g++ forgets the pragmas of a precompiled header, and so that core/warnings.hpp turns -Wshadow off within vigil.hpp.
# Instead the warning starts off, and a file that is read just after the prelude turns it on.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    set(severity warning)
    if(VIGIL_WARNINGS_AS_ERRORS)
        set(severity error)
    endif()
    set(pragma "${PROJECT_BINARY_DIR}/after_prelude.hpp")
    file(CONFIGURE OUTPUT "${pragma}" CONTENT "#pragma GCC diagnostic ${severity} \"-Wshadow\"\n")
    target_compile_options(vigil_prelude PRIVATE -Wno-shadow)
    set_target_properties(vigil_prelude PROPERTIES
        VIGIL_USER_OPTIONS "-Wno-shadow;SHELL:-Xpreprocessor -include -Xpreprocessor \"${pragma}\"")
endif()

# To share a prelude with the programs, the libraries must be compiled as they are: without -fPIC.
if(VIGIL_QUICK_COMPILE AND NOT BUILD_SHARED_LIBS)
    get_property(libraries GLOBAL PROPERTY VIGIL_OWN_TARGETS)
    foreach(library IN LISTS libraries)
        set_target_properties(${library} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
        vigil_use_prelude(${library} vigil_outside_prelude)
    endforeach()
endif()

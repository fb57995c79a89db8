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

# The programs' prelude. g++ would forget the pragmas of core/warnings.hpp, so it parses vigil.hpp each time.
if(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
    vigil_add_prelude(vigil_prelude <vigil/vigil.hpp>)
else()
    vigil_add_prelude(vigil_prelude)
endif()
vigil_compile_quickly(vigil_prelude)

# vigil_prelude: the standard, Boost and fmt headers that vigil.hpp includes, precompiled once for every program.
# Vigil's own headers stay out, because CMake marks a precompiled header as a system one, which hides its warnings.

file(GLOB headers "${PROJECT_SOURCE_DIR}/include/vigil/*/*.hpp")
list(FILTER headers INCLUDE REGEX "/(core|condition|pattern|view|rule|engine)/[^/]+$")
set(included "")
foreach(header IN LISTS headers)
    file(STRINGS "${header}" lines REGEX "^#include <")
    list(APPEND included ${lines})
endforeach()
list(FILTER included EXCLUDE REGEX "<vigil/")
list(TRANSFORM included REPLACE "^#include (<[^>]+>).*" "\\1")
list(REMOVE_DUPLICATES included)

file(CONFIGURE OUTPUT prelude.cpp CONTENT "")
add_library(vigil_prelude OBJECT "${CMAKE_CURRENT_BINARY_DIR}/prelude.cpp")
target_link_libraries(vigil_prelude PRIVATE vigil::vigil)
vigil_enable_warnings(vigil_prelude)
target_precompile_headers(vigil_prelude PRIVATE ${included})

vigil_add_component(html html.cpp trace_json.cpp
    PRIVATE vigil::record ZLIB::ZLIB
    PACKAGES ZLIB
    OPTION VIGIL_BUILD_RECORD)
if(NOT TARGET vigil_html)
    return()
endif()

# The page's parts become one string in the library.
foreach(file IN ITEMS page.html style.css model.js drawing.js controls.js)
    cmake_path(GET file STEM part)
    file(READ page/${file} ${part})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/${file})
endforeach()
string(CONFIGURE "${page}" page @ONLY)
configure_file(page.hpp.in page.hpp @ONLY)
target_include_directories(vigil_html PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")

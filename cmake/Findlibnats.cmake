# Finds the NATS C client, as vigil_libnats. Debian's own CMake package names a static library that it does not ship.

find_path(VIGIL_LIBNATS_INCLUDE_DIR nats/nats.h)
find_library(VIGIL_LIBNATS_LIBRARY nats)
include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(libnats REQUIRED_VARS VIGIL_LIBNATS_LIBRARY VIGIL_LIBNATS_INCLUDE_DIR)

if(libnats_FOUND AND NOT TARGET vigil_libnats)
    add_library(vigil_libnats UNKNOWN IMPORTED GLOBAL)
    set_target_properties(vigil_libnats PROPERTIES
        IMPORTED_LOCATION "${VIGIL_LIBNATS_LIBRARY}" INTERFACE_INCLUDE_DIRECTORIES "${VIGIL_LIBNATS_INCLUDE_DIR}")
endif()

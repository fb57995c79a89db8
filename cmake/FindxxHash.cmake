# Finds xxhash.h, which holds the whole library, as vigil_xxhash.

find_path(VIGIL_XXHASH_INCLUDE_DIR xxhash.h)
include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(xxHash REQUIRED_VARS VIGIL_XXHASH_INCLUDE_DIR)

if(xxHash_FOUND AND NOT TARGET vigil_xxhash)
    add_library(vigil_xxhash INTERFACE IMPORTED)
    target_include_directories(vigil_xxhash INTERFACE "${VIGIL_XXHASH_INCLUDE_DIR}")
endif()

# find_package(vigil) gives vigil::vigil. find_package(vigil COMPONENTS record) adds vigil::record.

include(CMakeFindDependencyMacro)
find_dependency(Boost 1.81 CONFIG)
find_dependency(fmt 9 CONFIG)
include("${CMAKE_CURRENT_LIST_DIR}/vigil-targets.cmake")

if("record" IN_LIST vigil_FIND_COMPONENTS AND EXISTS "${CMAKE_CURRENT_LIST_DIR}/vigil-record-targets.cmake")
    find_dependency(date CONFIG)
    find_dependency(LibArchive)
    find_dependency(ICU COMPONENTS uc)
    find_dependency(ZLIB)
    find_dependency(Threads)
    find_dependency(simdjson CONFIG)
    include("${CMAKE_CURRENT_LIST_DIR}/vigil-record-targets.cmake")
    set(vigil_record_FOUND TRUE)
endif()

foreach(vigil_component IN LISTS vigil_FIND_COMPONENTS)
    if(vigil_FIND_REQUIRED_${vigil_component} AND NOT vigil_${vigil_component}_FOUND)
        set(vigil_FOUND FALSE)
        set(vigil_NOT_FOUND_MESSAGE "This installation of Vigil has no component '${vigil_component}'.")
    endif()
endforeach()

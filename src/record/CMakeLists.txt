find_package(date CONFIG REQUIRED)
find_package(LibArchive REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)

add_library(vigil_record error.cpp)
add_library(vigil::record ALIAS vigil_record)
set_target_properties(vigil_record PROPERTIES EXPORT_NAME record POSITION_INDEPENDENT_CODE ON)
target_link_libraries(vigil_record PUBLIC vigil::vigil PRIVATE date::date LibArchive::LibArchive ICU::uc)
vigil_own_code(vigil_record)

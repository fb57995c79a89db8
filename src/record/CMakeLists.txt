find_package(date CONFIG REQUIRED)
find_package(LibArchive REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(ZLIB REQUIRED)

add_library(vigil_record
    csv/heading.cpp
    csv/rows.cpp
    csv/sample.cpp
    csv/splitter.cpp
    csv/table.cpp
    decoder.cpp
    error.cpp
    format/date_time.cpp
    format/numbers.cpp
    format/spelling.cpp
    format/text.cpp
    format/time_pattern.cpp
    source.cpp)
add_library(vigil::record ALIAS vigil_record)
set_target_properties(vigil_record PROPERTIES EXPORT_NAME record POSITION_INDEPENDENT_CODE ON)
target_link_libraries(vigil_record PUBLIC vigil::vigil PRIVATE date::date LibArchive::LibArchive ICU::uc ZLIB::ZLIB)
vigil_own_code(vigil_record)

# g++ reports a false positive inside date.h, although that is a system header.
set_source_files_properties(format/time_pattern.cpp PROPERTIES
    COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)

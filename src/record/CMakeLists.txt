find_package(Threads REQUIRED)  # date names it, but does not look for it
find_package(date CONFIG REQUIRED)
find_package(LibArchive REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(ZLIB REQUIRED)
find_package(simdjson CONFIG REQUIRED)
find_path(VIGIL_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

vigil_add_component(record
    csv/heading.cpp
    csv/rows.cpp
    csv/sample.cpp
    csv/splitter.cpp
    csv/table.cpp
    decoder.cpp
    error.cpp
    file_format.cpp
    fix/table.cpp
    format/date_time.cpp
    format/numbers.cpp
    format/spelling.cpp
    format/text.cpp
    format/time_pattern.cpp
    format/time_zone.cpp
    input_buffer.cpp
    journal/block_reader.cpp
    journal/block_writer.cpp
    journal/checksum.cpp
    journal/convert.cpp
    journal/entries.cpp
    journal/schema.cpp
    json/table.cpp
    json/template.cpp
    keyed_row.cpp
    matches/csv_cell.cpp
    matches/json_text.cpp
    sink.cpp
    source.cpp)
target_link_libraries(vigil_record
    PUBLIC vigil::vigil
    PRIVATE date::date date::date-tz LibArchive::LibArchive ICU::uc simdjson::simdjson ZLIB::ZLIB)
target_include_directories(vigil_record SYSTEM PRIVATE "${VIGIL_XXHASH_INCLUDE_DIR}")

# g++ reports a false positive inside date.h, although that is a system header.
target_compile_options(vigil_record PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)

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
    holidays.cpp
    input_buffer.cpp
    journal/block_reader.cpp
    journal/block_writer.cpp
    journal/checksum.cpp
    journal/convert.cpp
    journal/entries.cpp
    journal/schema.cpp
    json/table.cpp
    json/template.cpp
    json/tree.cpp
    keyed_row.cpp
    matches/csv_cell.cpp
    matches/json_text.cpp
    sink.cpp
    source.cpp
    PUBLIC vigil::calendar
    PRIVATE date::date LibArchive::LibArchive ICU::uc simdjson::simdjson ZLIB::ZLIB
            $<BUILD_INTERFACE:vigil_xxhash>
    # date names Threads, but does not look for it.
    PACKAGES Threads "date CONFIG" LibArchive "ICU COMPONENTS uc" "simdjson CONFIG" ZLIB
    BUILD_PACKAGES xxHash
    DEBIAN libarchive-dev libhowardhinnant-date-dev libicu-dev libsimdjson-dev tzdata zlib1g-dev)

if(TARGET vigil_record)
    # g++ reports a false positive inside date.h, although that is a system header.
    target_compile_options(vigil_record PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
endif()

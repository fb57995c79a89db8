find_package(LibArchive REQUIRED)

vigil_add_test(record
    fix.cpp
    formats.cpp
    journal.cpp
    jsonl.cpp
    layouts.cpp
    lobster.cpp
    real_files.cpp
    recordings.cpp
    rows.cpp
    saved_files.cpp
    source.cpp
    LINK vigil::record LibArchive::LibArchive)
vigil_compile_as_one(test_record)
target_include_directories(test_record PRIVATE "${PROJECT_SOURCE_DIR}/examples" "${PROJECT_SOURCE_DIR}/src")
if(TARGET example_fix_watch)
    add_dependencies(test_record example_fix_watch)
    target_compile_definitions(test_record PRIVATE FIX_WATCH="$<TARGET_FILE:example_fix_watch>")
endif()

vigil_add_test(record
    formats.cpp
    layouts.cpp
    lobster.cpp
    real_files.cpp
    rows.cpp
    saved_files.cpp
    source.cpp
    LINK vigil::record LibArchive::LibArchive)
target_include_directories(test_record PRIVATE "${PROJECT_SOURCE_DIR}/examples" "${PROJECT_SOURCE_DIR}/src")

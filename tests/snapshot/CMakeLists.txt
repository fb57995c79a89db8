vigil_add_test(snapshot changes.cpp files.cpp values.cpp LINK vigil::durable)
vigil_compile_as_one(test_snapshot)
target_include_directories(test_snapshot PRIVATE "${PROJECT_SOURCE_DIR}/src")

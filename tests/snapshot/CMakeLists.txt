vigil_add_test(snapshot changes.cpp files.cpp values.cpp LINK vigil::durable)
vigil_compile_as_one(test_snapshot)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    vigil_use_prelude(test_snapshot vigil_outside_prelude)  # its bit-field needs a pragma that g++ would forget
endif()
target_include_directories(test_snapshot PRIVATE "${PROJECT_SOURCE_DIR}/src")

# The preset `fuzz` instruments everything; this links libFuzzer's main().
vigil_add_program(vigil_fuzz target.cpp LINK vigil::durable)
target_include_directories(vigil_fuzz PRIVATE "${PROJECT_SOURCE_DIR}/src" "${PROJECT_SOURCE_DIR}/tests")
target_link_options(vigil_fuzz PRIVATE -fsanitize=fuzzer)

find_path(VIGIL_READERWRITERQUEUE_INCLUDE_DIR readerwriterqueue/readerwriterqueue.h REQUIRED)

vigil_add_benchmark(live main.cpp push.cpp runner.cpp sequencer.cpp LINK vigil::live vigil_yardstick)
vigil_compile_as_one(vigil_bench_live)
target_include_directories(vigil_bench_live SYSTEM PRIVATE "${VIGIL_READERWRITERQUEUE_INCLUDE_DIR}")
target_compile_definitions(vigil_bench_live PRIVATE STREAM_FOLDER="${CMAKE_CURRENT_BINARY_DIR}")

# The start of each of the yardstick's streams. A debug build never runs the benchmark.
if(NOT CMAKE_BUILD_TYPE STREQUAL "Debug")
    add_custom_command(OUTPUT narrow.csv wide.csv
        COMMAND make_stream 1 1000000 100 200 > narrow.csv
        COMMAND make_stream 2 1000000 10000 50000 > wide.csv
        DEPENDS make_stream)
    target_sources(vigil_bench_live PRIVATE narrow.csv wide.csv)
endif()

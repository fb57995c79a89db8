find_package(benchmark CONFIG REQUIRED)
find_package(SQLite3 REQUIRED)

# The yardstick is a verbatim copy, so it is held to neither our warnings nor our linters.
add_library(vigil_yardstick INTERFACE)
target_include_directories(vigil_yardstick SYSTEM INTERFACE yardstick)
add_executable(make_stream yardstick/make_stream.cpp)
target_compile_features(make_stream PRIVATE cxx_std_20)
set_target_properties(make_stream PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

vigil_add_program(vigil_bench race.cpp LINK vigil_yardstick)
vigil_add_benchmark(agents agents.cpp)
vigil_add_benchmark(any any_engine.cpp LINK vigil_yardstick)
vigil_add_benchmark(ranges ranges.cpp LINK vigil_yardstick)
vigil_add_benchmark(subscriptions subscriptions/main.cpp LINK vigil::history SQLite::SQLite3)
vigil_add_benchmark(lifecycle lifecycle.cpp)
vigil_add_benchmark(scenarios scenarios.cpp)
vigil_add_benchmark(scaling scaling/aggregates.cpp scaling/cliffs.cpp scaling/footprint.cpp scaling/memory.cpp
    scaling/operators.cpp LINK benchmark::benchmark_main vigil_yardstick)
vigil_compile_as_one(vigil_bench_scaling)

# compile_time.sh compiles this for itself.
vigil_check_program(vigil_six_rules six_rules.cpp LINK vigil_yardstick)

find_package(date CONFIG REQUIRED)
vigil_add_benchmark(calendar calendar/main.cpp LINK vigil::record date::date-tz)

find_package(simdjson CONFIG REQUIRED)
vigil_add_benchmark(readers readers/csv.cpp readers/fix.cpp readers/journal.cpp readers/jsonl.cpp
    LINK vigil::record simdjson::simdjson benchmark::benchmark_main)

vigil_add_benchmark(geo geo/main.cpp LINK vigil::geo simdjson::simdjson)
vigil_add_benchmark(recovery recovery.cpp LINK vigil::durable)
vigil_add_benchmark(shards shards.cpp LINK vigil::live)
vigil_add_benchmark(snapshots snapshots.cpp LINK vigil::durable)
vigil_add_benchmark(testing testing.cpp LINK vigil::testing vigil::html)

add_subdirectory(patterns)
find_package(libnats REQUIRED)
vigil_add_benchmark(nats nats.cpp LINK vigil::nats vigil_libnats)

if(TARGET vigil::live)
    add_subdirectory(live)
endif()

if(VIGIL_BUILD_TESTS)
    vigil_add_check(yardstick sh -c [["$0" 3 20000 100 200 >small.csv && "$1" small.csv]]
        $<TARGET_FILE:make_stream> $<TARGET_FILE:vigil_bench>)
endif()

vigil_add_thread_test(live
    allocations.cpp clock.cpp duplicates.cpp metrics.cpp ordering.cpp runner.cpp saving.cpp simulation.cpp
    wild_stamps.cpp
    LINK vigil::live vigil::durable vigil::record)
target_compile_definitions(test_live PRIVATE VIGIL_STORED_SNAPSHOT="${CMAKE_CURRENT_SOURCE_DIR}/sequencer-1.snapshot")
vigil_compile_as_one(test_live)
add_subdirectory(shards)

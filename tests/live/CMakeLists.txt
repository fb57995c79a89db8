vigil_add_thread_test(live
    allocations.cpp clock.cpp duplicates.cpp metrics.cpp ordering.cpp runner.cpp simulation.cpp wild_stamps.cpp
    LINK vigil::live vigil::record)
vigil_compile_as_one(test_live)
add_subdirectory(shards)

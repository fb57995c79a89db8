vigil_add_thread_test(shards agents.cpp host.cpp rules.cpp scenarios.cpp LINK vigil::live)
vigil_compile_as_one(test_shards)

vigil_add_test(agent calls.cpp patterns.cpp replay.cpp snapshots.cpp LINK vigil::durable vigil::testing)
target_compile_definitions(test_agent PRIVATE VIGIL_SCRATCH_DIR="${CMAKE_CURRENT_BINARY_DIR}")
vigil_compile_as_one(test_agent)

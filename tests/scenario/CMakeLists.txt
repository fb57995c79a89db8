vigil_add_test(scenario scenario.cpp LINK vigil::durable vigil::testing)
target_compile_definitions(test_scenario PRIVATE VIGIL_SCRATCH_DIR="${CMAKE_CURRENT_BINARY_DIR}")

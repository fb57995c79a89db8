find_package(libnats REQUIRED)
vigil_add_test(nats failures.cpp json.cpp publishers.cpp refusals.cpp spreading.cpp LINK vigil::nats vigil_libnats)
vigil_compile_as_one(test_nats)

# Each rule here is compiled for one engine and again for shards, so the comparisons run only where races show.
set(sources host.cpp)
if(VIGIL_TEST_RACES)
    list(APPEND sources agents.cpp broker.cpp rules.cpp scenarios.cpp)
endif()
vigil_add_thread_test(shards ${sources} LINK vigil::live vigil::durable)
vigil_compile_as_one(test_shards)

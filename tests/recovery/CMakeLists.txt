find_package(SQLite3 REQUIRED)
vigil_add_test(recovery folders.cpp history.cpp parts.cpp processes.cpp simulation.cpp upgrades.cpp
    LINK vigil::durable_sqlite vigil::history vigil::live SQLite::SQLite3)
vigil_compile_as_one(test_recovery)

# A crash takes several times as long under the sanitizers.
if(CMAKE_CXX_FLAGS_DEBUG MATCHES "-fsanitize")
    target_compile_definitions(test_recovery PRIVATE VIGIL_CRASHES=500)
else()
    target_compile_definitions(test_recovery PRIVATE VIGIL_CRASHES=10000)
endif()

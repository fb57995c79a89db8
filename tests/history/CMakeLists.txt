find_package(SQLite3 REQUIRED)
vigil_add_thread_test(history history.cpp LINK vigil::history SQLite::SQLite3)

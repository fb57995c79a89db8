vigil_add_component(history archive.cpp database.cpp layout.cpp query.cpp sieve.cpp writer.cpp
    PRIVATE SQLite::SQLite3 Threads::Threads
    PACKAGES SQLite3 Threads
    DEBIAN libsqlite3-dev)

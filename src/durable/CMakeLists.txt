vigil_add_component(durable
    archive.cpp
    restore.cpp
    snapshot.cpp
    snapshot_writer.cpp
    PUBLIC vigil::record)

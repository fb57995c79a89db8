vigil_add_component(durable
    archive.cpp
    file_system.cpp
    forked_job.cpp
    jsonl_file.cpp
    keeper.cpp
    keeper_state.cpp
    match_id.cpp
    outbox.cpp
    recover.cpp
    replay.cpp
    restore.cpp
    segment.cpp
    shelf.cpp
    snapshot.cpp
    snapshot_writer.cpp
    PUBLIC vigil::record)

vigil_add_component(durable_sqlite sqlite_table.cpp
    PUBLIC vigil::durable
    PRIVATE vigil::history
    OPTION VIGIL_BUILD_HISTORY)

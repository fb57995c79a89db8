vigil_add_component(testing
    comparison.cpp
    golden.cpp
    on_all_cores.cpp
    progress_bar.cpp
    replay.cpp
    run_result.cpp
    table.cpp
    PUBLIC vigil::record
    PRIVATE Threads::Threads
    PACKAGES Threads
    OPTION VIGIL_BUILD_RECORD)

find_package(Threads REQUIRED)

vigil_add_component(testing
    comparison.cpp
    golden.cpp
    on_all_cores.cpp
    progress_bar.cpp
    replay.cpp
    run_result.cpp
    table.cpp)
target_link_libraries(vigil_testing PUBLIC vigil::record PRIVATE Threads::Threads)

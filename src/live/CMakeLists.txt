vigil_add_component(live
    doubts.cpp
    error_sink.cpp
    feed_clock.cpp
    host_clock.cpp
    metrics.cpp
    numbering.cpp
    options.cpp
    pause_watch.cpp
    pinning.cpp
    prometheus.cpp
    sequencer_metrics.cpp
    step_filter.cpp
    strays.cpp
    timekeeper.cpp
    worker.cpp
    PUBLIC Threads::Threads
    PACKAGES Threads)

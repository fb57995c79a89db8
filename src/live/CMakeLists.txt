vigil_add_component(live
    doubts.cpp
    error_sink.cpp
    feed_clock.cpp
    host_clock.cpp
    job_queue.cpp
    metrics.cpp
    numbering.cpp
    options.cpp
    pause_watch.cpp
    pinning.cpp
    prometheus.cpp
    sequencer_metrics.cpp
    shards/crew.cpp
    shards/instance_book.cpp
    shards/lane.cpp
    shards/layout.cpp
    shards/team.cpp
    shards/turns.cpp
    step_filter.cpp
    strays.cpp
    timekeeper.cpp
    worker.cpp
    PUBLIC Threads::Threads
    PACKAGES Threads)

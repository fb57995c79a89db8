vigil_add_benchmark(patterns main.cpp flow.cpp recordings.cpp
    bracket.cpp fat_finger.cpp flicker.cpp front_running.cpp ignition.cpp layering.cpp order_to_trade.cpp outlier.cpp
    overdue.cpp refill.cpp short_fill.cpp wash_trade.cpp
    LINK vigil::record)
vigil_compile_as_one(vigil_bench_patterns)
target_compile_definitions(vigil_bench_patterns PRIVATE VIGIL_SHARED_DIR="${PROJECT_SOURCE_DIR}/../shared")

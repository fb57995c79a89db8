vigil_add_benchmark(patterns
    bars.cpp bracket.cpp breakout.cpp chase.cpp fat_finger.cpp flicker.cpp flow.cpp front_running.cpp iceberg.cpp
    ignition.cpp layering.cpp main.cpp markout.cpp order_to_trade.cpp outlier.cpp overdue.cpp recordings.cpp
    refill.cpp round_trip.cpp short_fill.cpp slippage.cpp staircase.cpp stale.cpp still_open.cpp storm.cpp
    throttle.cpp wash_trade.cpp
    LINK vigil::record)
vigil_compile_as_one(vigil_bench_patterns)
target_compile_definitions(vigil_bench_patterns PRIVATE VIGIL_SHARED_DIR="${PROJECT_SOURCE_DIR}/../shared")

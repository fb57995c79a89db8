# Each benchmark is a vigil_add_program(); `./dev bench` runs the one named vigil_bench.
vigil_add_program(vigil_bench_csv csv_reader.cpp LINK vigil::record benchmark::benchmark)

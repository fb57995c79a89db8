# Each benchmark is a vigil_add_program(); `./dev bench` runs the one named vigil_bench.

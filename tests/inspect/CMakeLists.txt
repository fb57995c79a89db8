vigil_add_test(inspect describe.cpp explain.cpp)
vigil_compile_as_one(test_inspect)

vigil_add_test(inspect describe.cpp explain.cpp)

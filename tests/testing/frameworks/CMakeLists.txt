find_package(GTest CONFIG REQUIRED)
find_package(Catch2 2 CONFIG REQUIRED)

add_library(test_morning OBJECT morning.cpp)
target_link_libraries(test_morning PUBLIC vigil::testing)
vigil_own_code(test_morning)
vigil_use_prelude(test_morning)

vigil_add_program(test_googletest googletest.cpp LINK test_morning GTest::gtest_main)
vigil_add_check(testing/googletest test_googletest)

vigil_add_program(test_catch2 catch2.cpp LINK test_morning Catch2::Catch2WithMain)
vigil_add_check(testing/catch2 test_catch2)
vigil_check_explanation(testing/catch2/explains test_catch2 "fails on purpose")

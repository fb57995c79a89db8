add_library(test_orders OBJECT orders.cpp)
target_link_libraries(test_orders PUBLIC vigil::testing)
vigil_own_code(test_orders)

# Passes if the command, a test that fails on purpose, prints the reason that its rule did not match.
function(vigil_check_explanation name)
    vigil_add_check(${name} ${ARGN})
    string(TOLOWER "${CMAKE_CXX_COMPILER_ID}" compiler)
    set_tests_properties(${compiler}/${name} PROPERTIES PASS_REGULAR_EXPRESSION "qty\\][ \n]+=[ \n]+99,[ \n]+needed")
endfunction()

vigil_add_test(testing testing.cpp LINK test_orders)
target_compile_definitions(test_testing PRIVATE VIGIL_SCRATCH_DIR="${CMAKE_CURRENT_BINARY_DIR}")
vigil_check_explanation(testing/explains test_testing --no-skip "--test-case=fails on purpose")

# Other frameworks are other ways to depend on Vigil. Their own code is most of the cost, so it is not optimised.
if(VIGIL_TEST_PACKAGING)
    find_package(GTest CONFIG REQUIRED)
    find_package(Catch2 2 CONFIG REQUIRED)
    vigil_add_program(test_googletest googletest.cpp LINK test_orders GTest::gtest_main)
    vigil_add_program(test_catch2 catch2.cpp LINK test_orders Catch2::Catch2)
    set_source_files_properties(googletest.cpp catch2.cpp PROPERTIES COMPILE_OPTIONS -O0)
    vigil_add_check(testing/googletest test_googletest)
    vigil_add_check(testing/catch2 test_catch2)
    vigil_check_explanation(testing/catch2/explains test_catch2 "fails on purpose")
endif()

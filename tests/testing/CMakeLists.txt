# Passes if the command, a test that fails on purpose, prints the reason that its rule did not match.
function(vigil_check_explanation name)
    vigil_add_check(${name} ${ARGN})
    string(TOLOWER "${CMAKE_CXX_COMPILER_ID}" compiler)
    set_tests_properties(${compiler}/${name} PROPERTIES PASS_REGULAR_EXPRESSION "qty\\][ \n]+=[ \n]+99,[ \n]+needed")
endfunction()

vigil_add_test(testing testing.cpp LINK vigil::testing)
target_compile_definitions(test_testing PRIVATE VIGIL_SCRATCH_DIR="${CMAKE_CURRENT_BINARY_DIR}")
vigil_check_explanation(testing/explains test_testing --no-skip "--test-case=fails on purpose")

# Other frameworks are other ways to depend on Vigil.
if(VIGIL_TEST_PACKAGING)
    add_subdirectory(frameworks)
endif()

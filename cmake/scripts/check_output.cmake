# Passes if PROGRAM, run in FOLDER, succeeds and prints exactly the contents of the file EXPECTED.
cmake_minimum_required(VERSION 3.25)

execute_process(COMMAND "${PROGRAM}" WORKING_DIRECTORY "${FOLDER}" OUTPUT_VARIABLE printed COMMAND_ERROR_IS_FATAL ANY)
file(READ "${EXPECTED}" expected)
if(NOT printed STREQUAL expected)
    message(NOTICE "Expected:\n${expected}\nPrinted:\n${printed}")
    message(FATAL_ERROR "The output differs.")
endif()

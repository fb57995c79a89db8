# Runs one must-not-compile case; see VigilMisuse.cmake.
cmake_minimum_required(VERSION 3.25)

set(ENV{LC_ALL} C)
set(compile "${COMPILER}" "@${FLAGS}" -fsyntax-only -Wfatal-errors -include "${PRELUDE}" "${CASE}")

file(STRINGS "${CASE}" comments REGEX "// error: ")
if(NOT comments)
    message(FATAL_ERROR "${CASE} has no `// error: ...` comment.")
endif()

if(WITH_TWIN)
    execute_process(COMMAND ${compile} RESULT_VARIABLE failed ERROR_VARIABLE diagnostics)
    if(failed)
        message(NOTICE "${diagnostics}")
        message(FATAL_ERROR "The twin does not compile.")
    endif()
endif()

execute_process(COMMAND ${compile} -DMISUSE RESULT_VARIABLE failed ERROR_VARIABLE diagnostics)
if(NOT failed)
    message(FATAL_ERROR "The misuse compiles.")
endif()

# Anchored to a location, because compilers also quote source lines, and those may hold the comment itself.
string(REGEX MATCH ":[0-9]+:[0-9]+: (fatal )?error: [^\n]*" first_error "${diagnostics}")
foreach(comment IN LISTS comments)
    string(REGEX REPLACE "^.*// error: " "" sentence "${comment}")
    string(FIND "${first_error}" "${sentence}" position)
    if(position EQUAL -1)
        message(NOTICE "${diagnostics}")
        message(FATAL_ERROR "The first error does not say: ${sentence}")
    endif()
endforeach()

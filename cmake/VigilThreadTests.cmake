# vigil_add_thread_test(<name> <source>... [LINK <library>...])
#
# A doctest program, test_<name>, which runs under ThreadSanitizer if VIGIL_TEST_RACES is on.
# The sanitizer sees neither the races nor the atomics of code that was compiled without it, so each component that
# LINK names is compiled again. Those that it reaches only through another are not.
function(vigil_add_thread_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" LINK)
    find_package(Threads REQUIRED)
    if(NOT VIGIL_TEST_RACES)
        vigil_add_test(${name} ${arg_UNPARSED_ARGUMENTS} LINK ${arg_LINK} Threads::Threads)
        return()
    endif()

    vigil_add_program(test_${name} ${arg_UNPARSED_ARGUMENTS} LINK ${arg_LINK} Threads::Threads)
    _vigil_watch_for_races(test_${name})

    # A copy's objects come before the component's archive, so GNU ld takes nothing from that. mold may, for the sake
    # of an inline function that a shared library calls.
    target_link_options(test_${name} PRIVATE -fsanitize=thread -fuse-ld=bfd)
    vigil_components_among(components absent ${arg_LINK})
    foreach(part test_main ${components})
        get_target_property(type vigil_${part} TYPE)
        if(NOT type STREQUAL "INTERFACE_LIBRARY")
            _vigil_add_watched_copy(vigil_${part})
            target_link_libraries(test_${name} PRIVATE vigil_${part}_watched)
        endif()
    endforeach()

    # g++ 12's sanitizer cannot start where the kernel spreads addresses widely.
    execute_process(COMMAND setarch -R true RESULT_VARIABLE refused OUTPUT_QUIET ERROR_QUIET)
    if(refused)
        vigil_add_check(${name} test_${name})
    else()
        vigil_add_check(${name} setarch -R $<TARGET_FILE:test_${name}>)
    endif()
endfunction()

function(_vigil_watch_for_races target)
    target_compile_options(${target} PRIVATE -fsanitize=thread -g1)
    vigil_compile_quickly(${target})
    if(NOT target STREQUAL "vigil_watched_prelude")
        target_precompile_headers(${target} REUSE_FROM vigil_watched_prelude)
    endif()
endfunction()

if(VIGIL_TEST_RACES)
    vigil_add_prelude(vigil_watched_prelude)
    _vigil_watch_for_races(vigil_watched_prelude)
endif()

function(_vigil_add_watched_copy original)
    set(copy ${original}_watched)
    if(TARGET ${copy})
        return()
    endif()
    vigil_sources_of(${original} sources)
    add_library(${copy} OBJECT ${sources})
    target_link_libraries(${copy} PRIVATE vigil::vigil)  # for the definitions that the prelude was made with
    foreach(property INCLUDE_DIRECTORIES COMPILE_DEFINITIONS COMPILE_OPTIONS)
        set_property(TARGET ${copy} PROPERTY ${property} $<TARGET_PROPERTY:${original},${property}>)
        set_property(TARGET ${copy} PROPERTY INTERFACE_${property} $<TARGET_PROPERTY:${original},INTERFACE_${property}>)
    endforeach()
    target_compile_options(${copy} PRIVATE -w)  # the original has been held to the warnings
    vigil_compile_as_one(${copy})
    _vigil_watch_for_races(${copy})
endfunction()

# VIGIL_QUICK_COMPILE shortens the debug builds of `./dev test`, whose time goes to the compilers.

option(VIGIL_QUICK_COMPILE "Tune a debug build for compile time, at the debugger's expense" OFF)
mark_as_advanced(VIGIL_QUICK_COMPILE)

# What to put before a compiler or a linter. clang spends a tenth of its time in glibc's malloc, and nearly as
# much on faulting in small pages and finding them again.
set(VIGIL_TOOL_LAUNCHER "")
if(VIGIL_QUICK_COMPILE)
    find_library(VIGIL_MIMALLOC mimalloc)
    if(VIGIL_MIMALLOC)
        set(preloaded "${VIGIL_MIMALLOC}")
        if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND LINUX AND CMAKE_SIZEOF_VOID_P EQUAL 8)
            execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -shared -fPIC -Wl,--as-needed tests/huge_pages.cpp
                -o "${PROJECT_BINARY_DIR}/huge_pages.so"
                WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" COMMAND_ERROR_IS_FATAL ANY)
            string(APPEND preloaded ":${PROJECT_BINARY_DIR}/huge_pages.so")
        endif()
        set(VIGIL_TOOL_LAUNCHER env "LD_PRELOAD=${preloaded}" MIMALLOC_LARGE_OS_PAGES=1)
        list(PREPEND CMAKE_CXX_COMPILER_LAUNCHER ${VIGIL_TOOL_LAUNCHER})
    endif()
endif()

# g++ pays for each function that it emits, and at -O0 three in four merely pass a call on. -Og inlines those, and
# without its other passes takes a sixth less time than -O0. VIGIL_INLINE must not take it for an optimised build.
function(vigil_compile_quickly target)
    if(VIGIL_QUICK_COMPILE AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
        set(passes combine-stack-adjustments compare-elim cprop-registers forward-propagate guess-branch-probability
            ipa-reference reorder-blocks shrink-wrap split-wide-types thread-jumps tree-ccp tree-copy-prop tree-fre)
        list(TRANSFORM passes PREPEND -fno-)
        target_compile_options(${target} PRIVATE -Og -U__OPTIMIZE__ -ffold-simple-inlines ${passes})
    endif()
endfunction()

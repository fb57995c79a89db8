# vigil_add_doc_tests(<page.md>...)
#
# Compiles the examples of Markdown pages, with errors reported at the page's own lines.
#   ```cpp             Starts a new source file if it begins with #include, and otherwise continues the last one.
#   <!-- cpp CODE -->  The same, but hidden from the reader: for declarations, or a function around a fragment.
#   ```output          Makes the source file a program that must print exactly this.
#   ```csv NAME        A file that the page's programs find in their working directory.
# Any other fence, ```c++ included, is left alone.
# The nth source file of a page is the target doc_<page>_<n>. One with no output is only checked, unless
# VIGIL_DOC_PROGRAMS names <page>_<n>.
function(vigil_add_doc_tests)
    foreach(page IN LISTS ARGN)
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${page}")
        _vigil_add_doc_page("${page}")
    endforeach()
endfunction()

function(_vigil_add_doc_page page)
    cmake_path(GET page STEM stem)
    set(folder "${CMAKE_CURRENT_BINARY_DIR}/docs/${stem}")
    file(READ "${page}" rest)
    set(line 1)
    set(unit 0)

    while(rest MATCHES "```(cpp|output|csv [^\n]+)\n|<!-- (cpp)[ \n]")
        set(opening "${CMAKE_MATCH_0}")
        set(kind "${CMAKE_MATCH_1}${CMAKE_MATCH_2}")
        set(closing "```")
        if(CMAKE_MATCH_2)
            set(closing "-->")
        endif()
        _vigil_take_until("${opening}" prose)
        set(first_line ${line})
        _vigil_take_until("${closing}" block)

        if(kind STREQUAL "cpp")
            if(unit EQUAL 0 OR block MATCHES "^#include")
                math(EXPR unit "${unit} + 1")
            endif()
            string(APPEND code_${unit} "#line ${first_line} \"${page}\"\n${block}\n")
        elseif(kind STREQUAL "output")
            string(APPEND output_${unit} "${block}")
        else()
            string(REPLACE "csv " "" name "${kind}")
            file(WRITE "${folder}/${name}" "${block}")
        endif()
    endwhile()

    if(unit GREATER 0)
        foreach(n RANGE 1 ${unit})
            _vigil_add_doc_unit(${stem}_${n} "${folder}" "${code_${n}}" "${output_${n}}")
        endforeach()
    endif()
endfunction()

# Moves the text before `marker` from the caller's `rest` to `taken`, drops the marker, and keeps `line` up to date.
function(_vigil_take_until marker taken)
    string(FIND "${rest}" "${marker}" start)
    if(start EQUAL -1)
        message(FATAL_ERROR "${page}:${line}: this block has no closing ${marker}")
    endif()
    string(SUBSTRING "${rest}" 0 ${start} before)
    string(LENGTH "${before}${marker}" end)
    string(SUBSTRING "${rest}" ${end} -1 rest)
    string(REGEX REPLACE "[^\n]" "" newlines "${before}${marker}")
    string(LENGTH "${newlines}" count)
    math(EXPR line "${line} + ${count}")
    set(${taken} "${before}")
    return(PROPAGATE ${taken} rest line)
endfunction()

function(_vigil_add_doc_unit name folder code output)
    # COPYONLY leaves an unchanged file untouched, so editing prose rebuilds nothing.
    set(source "${folder}/${name}.cpp")
    file(WRITE "${source}.new" "${code}")
    configure_file("${source}.new" "${source}" COPYONLY)

    if(name IN_LIST VIGIL_DOC_PROGRAMS)
        add_executable(doc_${name} "${source}")
    elseif(output STREQUAL "")
        vigil_add_syntax_check(doc_${name} "${source}")
    else()
        add_executable(doc_${name} "${source}")
        file(WRITE "${folder}/${name}.txt" "${output}")
        vigil_add_check(docs/${name} "${CMAKE_COMMAND}"
            "-DPROGRAM=$<TARGET_FILE:doc_${name}>" "-DFOLDER=${folder}" "-DEXPECTED=${folder}/${name}.txt"
            -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/scripts/check_output.cmake")
    endif()
    get_property(components GLOBAL PROPERTY VIGIL_COMPONENTS)
    list(TRANSFORM components PREPEND vigil::)
    target_link_libraries(doc_${name} PRIVATE ${components} doctest::doctest)
    target_include_directories(doc_${name} PRIVATE "${PROJECT_SOURCE_DIR}/tests")
    vigil_enable_warnings(doc_${name})
    target_compile_options(doc_${name} PRIVATE -Wno-unused -Wno-unused-parameter)
    vigil_use_fair_prelude(doc_${name} "${source}")
endfunction()

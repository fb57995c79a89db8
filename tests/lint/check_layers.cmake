# Passes if each folder of HEADERS includes only from itself and from those before it in this list.
cmake_minimum_required(VERSION 3.25)

set(layers core condition pattern view rule engine vigil levels scenario agent agents subscription subscriptions calendar record geo history inspect testing live durable nats cli)

# A header beside the folders, such as inspect.hpp, stands with the folder of its name.
function(rank_of path result)
    string(REGEX MATCH "^[^/.]+" layer "${path}")
    list(FIND layers "${layer}" ${result})
    if(${result} EQUAL -1)
        message(FATAL_ERROR "${path} is in no layer: add ${layer} to ${CMAKE_CURRENT_FUNCTION_LIST_FILE}.")
    endif()
    return(PROPAGATE ${result})
endfunction()

file(GLOB_RECURSE headers RELATIVE "${HEADERS}" "${HEADERS}/*.hpp")
if(NOT headers)
    message(FATAL_ERROR "There are no headers in ${HEADERS}.")
endif()

foreach(header IN LISTS headers)
    rank_of("${header}" own_rank)
    file(STRINGS "${HEADERS}/${header}" lines REGEX "^#include (\"|<vigil/)")
    foreach(line IN LISTS lines)
        if(line MATCHES "<vigil/([^>]+)>")
            rank_of("${CMAKE_MATCH_1}" rank)
            if(rank GREATER own_rank)
                message(SEND_ERROR "${header} includes from a later layer: ${line}")
            endif()
        elseif(line MATCHES "^#include")
            message(SEND_ERROR "${header} must name a header as <vigil/...>: ${line}")
        endif()
    endforeach()
endforeach()

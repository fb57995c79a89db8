# vigil_add_component(<name> [<source>...]
#                     [PUBLIC <library>...] [PRIVATE <library>...]
#                     [PACKAGES <package>...] [BUILD_PACKAGES <package>...] [DEBIAN <package>...]
#                     [OPTION <variable>])
#
# The library vigil::<name>, with its option and its install rules. With no sources it is header only.
#   PUBLIC, PRIVATE  What it links besides vigil::vigil. It is left out if a component among them is.
#   PACKAGES         What find_package must find, here and for users, each with its arguments: "date CONFIG".
#   BUILD_PACKAGES   The same, for what only this build needs.
#   DEBIAN           The Debian packages that its users need.
#   OPTION           Another component's option, in place of VIGIL_BUILD_<NAME>.
# The option is off inside another project. Otherwise it is on if the packages are found.
function(vigil_add_component name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" OPTION "PUBLIC;PRIVATE;PACKAGES;BUILD_PACKAGES;DEBIAN")
    if(NOT arg_OPTION)
        string(TOUPPER VIGIL_BUILD_${name} arg_OPTION)
    endif()
    set(packages ${arg_PACKAGES} ${arg_BUILD_PACKAGES})
    _vigil_add_option(${arg_OPTION} "Build vigil::${name}" ${packages})

    vigil_components_among(uses lacks ${arg_PUBLIC} ${arg_PRIVATE})
    if(NOT ${arg_OPTION} OR lacks)
        if(${arg_OPTION})
            message(STATUS "vigil::${name} is left out, since these components are: ${lacks}")
        endif()
        set_property(GLOBAL APPEND PROPERTY VIGIL_ABSENT_COMPONENTS ${name})
        return()
    endif()

    foreach(package IN LISTS packages)
        separate_arguments(package)
        find_package(${package} REQUIRED)
    endforeach()

    set(target vigil_${name})
    if(arg_UNPARSED_ARGUMENTS)
        add_library(${target} ${arg_UNPARSED_ARGUMENTS})
        target_link_libraries(${target} PUBLIC vigil::vigil ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
        set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
        vigil_compile_as_one(${target})
        vigil_own_code(${target})
    else()
        add_library(${target} INTERFACE)
        target_link_libraries(${target} INTERFACE vigil::vigil ${arg_PUBLIC})
    endif()
    add_library(vigil::${name} ALIAS ${target})
    set_target_properties(${target} PROPERTIES
        EXPORT_NAME ${name} VIGIL_USES "${uses}" VIGIL_PACKAGES "${arg_PACKAGES}" VIGIL_DEBIAN "${arg_DEBIAN}")
    set_property(GLOBAL APPEND PROPERTY VIGIL_COMPONENTS ${name})
endfunction()

# Lists the components among some libraries, by name: those that are built, and those that are not.
function(vigil_components_among built absent)
    set(${built} "")
    set(${absent} "")
    foreach(library IN LISTS ARGN)
        if(library STREQUAL "vigil::vigil" OR NOT library MATCHES "^vigil::(.+)")
            continue()
        elseif(TARGET ${library})
            list(APPEND ${built} ${CMAKE_MATCH_1})
        else()
            list(APPEND ${absent} ${CMAKE_MATCH_1})
        endif()
    endforeach()
    return(PROPAGATE ${built} ${absent})
endfunction()

function(_vigil_add_option variable help)
    set(default ${vigil_IS_TOP_LEVEL})
    foreach(package IN LISTS ARGN)
        separate_arguments(package)
        list(GET package 0 name)
        if(default AND NOT DEFINED ${variable})
            find_package(${package} QUIET)
            if(NOT ${name}_FOUND)
                message(STATUS "${variable} is off, since ${name} was not found")
                set(default OFF)
            endif()
        endif()
    endforeach()
    option(${variable} "${help}" ${default})
endfunction()

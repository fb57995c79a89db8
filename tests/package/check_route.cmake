# Delivers Vigil by one ROUTE, then builds and runs an outside project against it.
cmake_minimum_required(VERSION 3.25)

function(run)
    execute_process(COMMAND ${ARGN} WORKING_DIRECTORY "${SCRATCH}" COMMAND_ERROR_IS_FATAL ANY)
endfunction()

function(build source folder)
    run("${CMAKE_COMMAND}" -S "${source}" -B ${folder} -G "${GENERATOR}" "-DCMAKE_CXX_COMPILER=${COMPILER}"
        --no-warn-unused-cli ${ARGN})
    run("${CMAKE_COMMAND}" --build ${folder})
endfunction()

function(consume project)
    build("${CMAKE_CURRENT_LIST_DIR}/${project}" ${project} ${ARGN})
    run("${SCRATCH}/${project}/consumer")
endfunction()

# Options that make a package look absent.
include("${NEEDS}")
set(headers_only doctest benchmark ${every_package})
list(TRANSFORM headers_only REPLACE ".+" "-DCMAKE_DISABLE_FIND_PACKAGE_\\0=ON")

file(REMOVE_RECURSE "${SCRATCH}")
file(MAKE_DIRECTORY "${SCRATCH}")

if(ROUTE STREQUAL "install")
    run("${CMAKE_COMMAND}" --install "${BUILD}" --prefix "${SCRATCH}/prefix" OUTPUT_QUIET)
    consume(components "-DCMAKE_PREFIX_PATH=${SCRATCH}/prefix" "-DNEEDS=${NEEDS}")
elseif(ROUTE STREQUAL "cpack")
    build("${SOURCE}" vigil ${headers_only} -DCMAKE_BUILD_TYPE=Debug)
    run("${CMAKE_CPACK_COMMAND}" --config vigil/CPackConfig.cmake -D CPACK_PACKAGE_FILE_NAME=package)
    run("${CMAKE_COMMAND}" -E tar xf package.tar.gz)
    consume(consumer ${headers_only} "-DCMAKE_PREFIX_PATH=${SCRATCH}/package")
elseif(ROUTE STREQUAL "fetch")
    # A repository of the work tree, so that what is tested is not the last commit.
    find_program(git git REQUIRED)
    file(COPY "${SOURCE}/CMakeLists.txt" "${SOURCE}/cmake" "${SOURCE}/include" "${SOURCE}/src"
        DESTINATION "${SCRATCH}/origin")
    run("${git}" -C origin init --quiet --initial-branch=main)
    run("${git}" -C origin add .)
    run("${git}" -C origin -c user.name=Test -c user.email=test@example.com -c commit.gpgsign=false
        commit --quiet --message Snapshot)
    consume(consumer ${headers_only} "-DVIGIL_URL=file://${SCRATCH}/origin")
else()
    message(FATAL_ERROR "There is no route '${ROUTE}'.")
endif()

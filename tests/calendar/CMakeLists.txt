find_package(Threads REQUIRED)
find_package(date CONFIG REQUIRED)
find_program(VIGIL_ZIC zic PATHS /usr/sbin REQUIRED)
find_file(VIGIL_ZONE_SOURCE tzdata.zi PATHS /usr/share/zoneinfo REQUIRED)

# A system has its zone files in one of two forms, so both are made here.
foreach(form fat slim)
    add_custom_command(OUTPUT zones/${form}/UTC
        COMMAND "${VIGIL_ZIC}" -b ${form} -d zones/${form} "${VIGIL_ZONE_SOURCE}" DEPENDS "${VIGIL_ZONE_SOURCE}" VERBATIM)
endforeach()
add_custom_target(vigil_test_zones DEPENDS zones/fat/UTC zones/slim/UTC)

vigil_add_test(calendar
    exchanges.cpp
    holiday_files.cpp
    markets.cpp
    model.cpp
    periods.cpp
    rules.cpp
    schedules.cpp
    zones.cpp
    LINK vigil::calendar vigil::record date::date-tz Threads::Threads)
vigil_compile_as_one(test_calendar)
add_dependencies(test_calendar vigil_test_zones)
target_include_directories(test_calendar PRIVATE "${PROJECT_SOURCE_DIR}/src")
target_compile_definitions(test_calendar PRIVATE ZONE_FORMS="${CMAKE_CURRENT_BINARY_DIR}/zones")

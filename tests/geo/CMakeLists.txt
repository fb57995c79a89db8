# rules.cpp comes last, so that when these are compiled as one its names shadow nothing.
vigil_add_test(geo ../allocations.cpp distance.cpp geojson.cpp zone_map.cpp zones.cpp rules.cpp
    LINK vigil::durable vigil::geo)
vigil_compile_as_one(test_geo)
target_include_directories(test_geo PRIVATE "${PROJECT_SOURCE_DIR}/src")

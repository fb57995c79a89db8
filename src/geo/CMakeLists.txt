vigil_add_component(geo
    boost_geometry.cpp
    geojson.cpp
    geojson_geometry.cpp
    grid.cpp
    outline.cpp
    position.cpp
    shape.cpp
    sketch.cpp
    zone.cpp
    zone_builder.cpp
    zone_map.cpp
    PUBLIC vigil::record
    PRIVATE simdjson::simdjson
    PACKAGES "simdjson CONFIG")

if(TARGET vigil_geo)
    # Boost's Karney swaps a result that it was not asked to compute, and g++ says so although that is a system header.
    target_compile_options(vigil_geo PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)

    # g++ 12 would store a position's two halves and load them as one, which stalls for longer than a distance takes.
    target_compile_options(vigil_geo PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-tree-slp-vectorize>)
endif()

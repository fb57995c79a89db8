vigil_add_component(cli options.cpp report.cpp
    PUBLIC vigil::testing
    PRIVATE vigil::html $<BUILD_INTERFACE:CLI11::CLI11>
    BUILD_PACKAGES "CLI11 CONFIG")

find_package(CLI11 CONFIG REQUIRED)

vigil_add_component(cli options.cpp report.cpp)
target_link_libraries(vigil_cli PUBLIC vigil::testing PRIVATE vigil::html $<BUILD_INTERFACE:CLI11::CLI11>)

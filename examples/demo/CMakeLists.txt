vigil_add_program(vigil_demo main.cpp LINK vigil::cli)

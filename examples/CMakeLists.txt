if(TARGET vigil::cli)
    add_subdirectory(demo)
endif()

foreach(name IN ITEMS bars card_fraud news_jump order_fallout surveillance)
    vigil_add_example(${name})
endforeach()
vigil_add_example(fix_watch LINK vigil::record)
vigil_add_example(trading_hours LINK vigil::calendar)

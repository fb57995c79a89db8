add_subdirectory(demo)

foreach(name IN ITEMS bars card_fraud news_jump order_fallout surveillance)
    vigil_add_example(${name})
endforeach()

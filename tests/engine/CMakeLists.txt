add_library(rules_from_elsewhere OBJECT elsewhere.cpp)
target_link_libraries(rules_from_elsewhere PRIVATE vigil::vigil vigil_test_main)
vigil_own_code(rules_from_elsewhere)
vigil_use_prelude(rules_from_elsewhere)

vigil_add_test(engine
    aggregates.cpp any_engine.cpp arrays.cpp cliffs.cpp errors.cpp event_types.cpp flow.cpp lifecycle.cpp
    many_keys.cpp matches.cpp nursery.cpp views.cpp LINK rules_from_elsewhere)
vigil_compile_as_one(test_engine)

vigil_add_test(replace replace.cpp LINK vigil::durable)

if(VIGIL_TEST_MEMORY)
    vigil_add_test(memory memory.cpp)
endif()

vigil_add_no_exceptions_test(no_exceptions no_exceptions.cpp)
vigil_add_check(no_exceptions/abort test_no_exceptions without-a-handler)

vigil_add_test(engine aggregates.cpp any_engine.cpp elsewhere.cpp errors.cpp event_types.cpp flow.cpp many_keys.cpp
    matches.cpp views.cpp)
vigil_add_test(memory memory.cpp)

vigil_add_no_exceptions_test(no_exceptions no_exceptions.cpp)
vigil_add_check(no_exceptions/abort test_no_exceptions without-a-handler)

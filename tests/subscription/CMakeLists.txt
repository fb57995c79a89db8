vigil_add_test(subscription ../allocations.cpp filters.cpp leases.cpp mailboxes.cpp matches.cpp restoring.cpp
    LINK vigil::durable vigil::testing)
vigil_compile_as_one(test_subscription)

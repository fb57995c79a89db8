vigil_add_component(nats
    cluster.cpp
    connection.cpp
    courier.cpp
    feed.cpp
    fenced_subject.cpp
    gateway.cpp
    inbox.cpp
    jetstream.cpp
    lane.cpp
    ledger.cpp
    outlet.cpp
    partition.cpp
    plan.cpp
    publisher.cpp
    reader.cpp
    roll_call.cpp
    site.cpp
    stream_reader.cpp
    subscriptions.cpp
    tenure.cpp
    worker.cpp
    PUBLIC vigil::durable vigil::live
    PRIVATE simdjson::simdjson $<BUILD_INTERFACE:vigil_libnats> $<INSTALL_INTERFACE:nats>
    PACKAGES "simdjson CONFIG"
    BUILD_PACKAGES libnats
    DEBIAN libnats-dev)

# Its files share heavy headers, and the path of an event through them does not depend on what g++ chooses to inline.
if(TARGET vigil_nats)
    set_target_properties(vigil_nats PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endif()

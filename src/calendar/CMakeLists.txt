# The readers take their zones from here, so asking for them is enough.
if(VIGIL_BUILD_RECORD)
    set(VIGIL_BUILD_CALENDAR ON)
endif()

vigil_add_component(calendar
    cron.cpp
    cron_fields.cpp
    day_set.cpp
    exchanges.cpp
    holidays.cpp
    market.cpp
    period.cpp
    schedule.cpp
    trading_plan.cpp
    wording.cpp
    zone.cpp
    zone_database.cpp
    zone_footer.cpp
    PRIVATE date::date date::date-tz
    # date names Threads, but does not look for it.
    PACKAGES Threads "date CONFIG"
    DEBIAN libhowardhinnant-date-dev tzdata)

// error: A snapshot needs the names of an event's members
#include <vigil/durable.hpp>

#include <boost/describe/class.hpp>

struct Order {
    vigil::timestamp time;
};
#ifndef MISUSE
BOOST_DESCRIBE_STRUCT(Order, (), (time))
#endif

const auto saved = vigil::durable::save(
    vigil::engine{vigil::rule("twice", vigil::sequence(vigil::event<Order, "a">, vigil::event<Order, "b">)).global()});

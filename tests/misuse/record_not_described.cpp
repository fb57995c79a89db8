// error: Reading by name needs the names of the event's members
#include <vigil/record/described.hpp>

#include <boost/describe/class.hpp>

struct Trade {
    int shares;
};
#ifndef MISUSE
BOOST_DESCRIBE_STRUCT(Trade, (), (shares))
#endif

const auto layout = vigil::record::described<Trade>();

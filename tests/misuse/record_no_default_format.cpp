// error: This member's type has no default format
#include <vigil/record/column.hpp>

#include <boost/describe/enum.hpp>

enum class Side { buy, sell };
#ifndef MISUSE
BOOST_DESCRIBE_ENUM(Side, buy, sell)
#endif

struct Trade {
    Side side;
};

const auto side = vigil::record::column<&Trade::side>("side");

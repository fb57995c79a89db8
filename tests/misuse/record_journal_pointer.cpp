// error: A journal cannot hold this type
#include <vigil/record/journal/writer.hpp>

#include <boost/describe/class.hpp>

struct Trade {
#ifdef MISUSE
    const char* venue;
#else
    std::string venue;
#endif
};
BOOST_DESCRIBE_STRUCT(Trade, (), (venue))

vigil::record::journal_writer<Trade> journal{"trades.journal"};

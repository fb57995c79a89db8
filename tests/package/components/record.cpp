// What a project outside the checkout builds against vigil::record.
#include <vigil/record/csv.hpp>

struct Trade {
    int shares;
};

int main() {
    using namespace vigil::record;
    auto trades = read_csv(source::text("shares\n100\n"), columns<Trade>(column<&Trade::shares>("shares")));
    return trades.next()->shares == 100 ? 0 : 1;
}

// error: needs a format whose values fit the member without narrowing
#include <vigil/record/column.hpp>

using namespace vigil::record;

struct Trade {
    std::int32_t price;
};

#ifdef MISUSE
const auto price = column<&Trade::price>("price", fixed_point<4>{});
#else
const auto price = column<&Trade::price>("price", fixed_point<4, std::int32_t>{});
#endif

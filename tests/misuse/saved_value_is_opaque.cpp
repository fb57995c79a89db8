// error: A snapshot cannot hold this type
#include <vigil/durable.hpp>

class total {
public:
#ifndef MISUSE
    void persist(auto& archive) { archive(sum_); }
#endif
    int sum() const { return sum_; }

private:
    int sum_ = 0;
};

const total traded;
const auto saved = vigil::durable::save(vigil::durable::named("traded", traded));

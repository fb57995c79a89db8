// What a project outside the checkout builds against vigil::record.
#include <vigil/record/error.hpp>

int main() { return vigil::record::excerpt("a") == "\"a\"" ? 0 : 1; }

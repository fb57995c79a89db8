// A binary record of what an engine was given. docs/journal.md is the manual, and defines the format.
#pragma once

#include <vigil/record/journal/reader.hpp>
#include <vigil/record/journal/writer.hpp>

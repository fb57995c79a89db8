// The states and the request that the cases of misuse of agents are written with.
#pragma once

#include <vigil/agents.hpp>

#include "steps.hpp"

struct First {};
struct Second {};
struct Ask {};

// The same rules on many machines, over NATS JetStream. Link vigil::nats. docs/cluster.md is the manual.
#pragma once

#include <vigil/nats/cluster.hpp>
#include <vigil/nats/publisher.hpp>
#include <vigil/nats/reader.hpp>
#include <vigil/nats/worker.hpp>
#include <vigil/vigil.hpp>

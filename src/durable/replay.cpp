#include "replay.hpp"

#include <new>
#include <utility>

#include "bookkeeping.hpp"

namespace vigil::durable::detail {
namespace {

void replay_entry(byte_reader& in, const record::detail::journal_entries& entries, subject& engine) {
    const auto code = in.number<record::detail::entry_code>();
    if (code == record::detail::clock_entry) return engine.advance_to(take_noted<timestamp>(in));

    std::optional<timestamp> stamp;
    if (code >= record::detail::stamped_entry) stamp = take_noted<timestamp>(in);
    const auto& [stored, wanted, unchanged] = entries.type(code);
    const std::size_t types = engine.schema.size();
    if (!wanted) return entries.skip(in, stored);
    if (*wanted == 2 * types) return engine.end_instances();
    engine.replay({*wanted % types, *wanted >= types, stamp, unchanged ? nullptr : &stored}, in);
}

}  // namespace

std::vector<record::detail::shape> journal_types(const subject& engine) {
    std::vector<record::detail::shape> types = engine.schema;
    for (const record::detail::shape& each : engine.schema) types.emplace_back(each).name = "load " + each.name;
    types.push_back({.kind = record::detail::value_kind::record, .name = "end instances"});
    return types;
}

void replay(record::source inputs, subject& engine, const record::journal_options& options, replay_counts& counts) {
    const auto tolerate = [&](const auto& job) {
        try {
            job();
        } catch (const record::detail::bad_entry&) {
            throw;
        } catch (const std::bad_alloc&) {
            throw;
        } catch (...) {
            ++counts.errors;
        }
    };

    record::detail::journal_entries entries{std::move(inputs), journal_types(engine), options};
    for (; entries.next(); ++counts.inputs) {
        byte_reader in = entries.unread();
        try {
            tolerate([&] { replay_entry(in, entries, engine); });
        } catch (const record::detail::bad_entry& problem) {
            entries.refuse(problem);
        }
        entries.unread() = in;
    }
    tolerate([&] { engine.flush(); });
}

}  // namespace vigil::durable::detail

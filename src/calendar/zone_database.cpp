#include "zone_database.hpp"

#include <date/tz.h>

#include <fstream>
#include <iterator>
#include <map>
#include <mutex>
#include <stdexcept>

#include "zone_footer.hpp"

namespace vigil::calendar::detail {
namespace {

// Of two changes at one instant, the second stands.
void append(std::vector<clock_change>& changes, clock_change change) {
    if (!changes.empty() && changes.back().from == change.from) changes.pop_back();
    changes.push_back(std::move(change));
}

const date::time_zone& locate(std::string_view name, const std::filesystem::path& database) {
    std::error_code unreadable;
    if (std::filesystem::is_empty(database, unreadable) || unreadable) {
        refuse("there is no zone database in " + database.string() + "; install the tzdata package");
    }
    try {
        return *date::locate_zone(name);
    } catch (const std::runtime_error&) {
        refuse("the system has no time zone " + quoted_text(name) + "; use a name such as \"America/New_York\"");
    }
}

}  // namespace

zone_rules read_zone(const date::time_zone& listed, const std::filesystem::path& file) {
    std::ifstream stream{file, std::ios::binary};
    auto by_rule = changes_by_footer(std::string{std::istreambuf_iterator{stream}, {}});
    if (!by_rule) refuse(file.string() + " is damaged, or is not a zone file; reinstall the tzdata package");

    std::vector<clock_change> changes;
    for (timestamp time = horizon_start; time < horizon_end;) {
        date::sys_info info = listed.get_info(time);
        append(changes, {time, info.offset, std::move(info.abbrev)});
        time = vigil::detail::to_timestamp(info.end);
    }
    for (clock_change& change : *by_rule) append(changes, std::move(change));
    return {listed.name(), std::move(changes)};
}

const zone_rules& find_zone(std::string_view name, const std::filesystem::path& database) {
    struct library {
        std::mutex mutex;
        std::map<std::string, zone_rules, std::less<>> zones;
    };
    static library& known = *new library;  // never destroyed, since a static rule or another thread may outlive it

    const std::scoped_lock lock{known.mutex};
    if (const auto found = known.zones.find(name); found != known.zones.end()) return found->second;
    const date::time_zone& listed = locate(name, database);
    return known.zones.emplace(name, read_zone(listed, database / listed.name())).first->second;
}

}  // namespace vigil::calendar::detail

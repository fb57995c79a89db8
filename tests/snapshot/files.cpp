// The file: stored formats, damage, and files of other kinds.
#include <vigil/record/journal.hpp>

#include <system_error>

#include "support.hpp"

namespace floor_watch {
namespace {

const char* const format_1 = VIGIL_SOURCE_DIR "/tests/snapshot/stored/format-1.snapshot";

std::string stored_bytes() { return std::string{durable::snapshot::read(format_1).bytes()}; }

durable::snapshot_error refusal_of_bytes(const std::string& bytes) {
    return refusal_of([&] { static_cast<void>(durable::snapshot::from_bytes(bytes, "day.snapshot")); });
}

TEST_CASE("a snapshot of format 1 goes on as an unbroken run does") {
    std::string expected;
    auto unbroken = whole_floor({&expected});
    play(unbroken, 0, morning);
    expected.clear();

    std::string found;
    auto restored = whole_floor({&found});
    const auto report = durable::restore(restored, durable::snapshot::read(format_1));
    CHECK(report.kept == names{"unfilled", "burst", "sweep", "nested", "flow", "busy"});
    CHECK(restored.now() == at(morning - 1));
    for (const rule_statistics& each : restored.statistics()) CHECK_MESSAGE(each.live_keys > 0, each.rule);

    play(unbroken, morning, 3 * morning);
    play(restored, morning, 3 * morning);
    CHECK(found == expected);
    for (const std::string& name : report.kept) CHECK_MESSAGE(found.find(name) != std::string::npos, name);
}

TEST_CASE("saving and restoring after every event changes no output") {
    std::string expected;
    auto unbroken = whole_floor({&expected});
    play(unbroken, 0, 2 * morning);

    std::string found;
    auto detector = whole_floor({&found});
    for (int second = 0; second < 2 * morning; ++second) {
        play(detector, second, second + 1);
        const durable::snapshot saved = durable::save(detector);
        detector = whole_floor({&found});
        durable::restore(detector, saved);
    }
    CHECK(found == expected);
}

TEST_CASE("an engine can be set back to an earlier snapshot") {
    std::string log;
    auto detector = whole_floor({&log});
    play(detector, 0, 20);
    const durable::snapshot earlier = durable::save(detector);
    log.clear();
    play(detector, 20, morning);
    const std::string first_time = std::exchange(log, {});

    durable::restore(detector, earlier);
    CHECK(log.empty());
    play(detector, 20, morning);
    CHECK(log == first_time);
}

TEST_CASE("every cut and every changed byte is refused") {
    const std::string bytes = stored_bytes();
    for (std::size_t size = 0; size < bytes.size(); size += 7) {
        CHECK(refusal_of_bytes(bytes.substr(0, size)).kind() == durable::refusal::damaged);
        std::string changed = bytes;
        changed[size] ^= 0x10;
        CHECK(refusal_of_bytes(changed).kind() == (size < 8 ? durable::refusal::foreign : durable::refusal::damaged));
    }
    CHECK(says(refusal_of_bytes(""), "day.snapshot is empty"));
    CHECK(says(refusal_of_bytes(bytes.substr(0, 100)), fmt::format("cut short: it has 100 of {} bytes", bytes.size())));
    CHECK(says(refusal_of_bytes(bytes + '\n'), "should have"));
}

TEST_CASE("a file of another kind or a later format is refused with the cause") {
    std::string journal;
    record::journal_writer<Order>{record::sink::text(journal)}.flush();
    CHECK(says(refusal_of_bytes(journal), "is a journal, not a snapshot"));
    CHECK(says(refusal_of([] { static_cast<void>(durable::snapshot::read(__FILE__)); }),
               "files.cpp is not a Vigil snapshot"));
    CHECK_THROWS_AS(static_cast<void>(durable::snapshot::read("no such file")), std::system_error);

    std::string later = stored_bytes();
    later[durable::detail::version_offset] = 2;
    CHECK(refusal_of_bytes(later).kind() == durable::refusal::damaged);
    CHECK(refusal_of_bytes(resealed(later)).kind() == durable::refusal::newer);
}

TEST_CASE("changes that get past the checksum are restored or refused, and harm nothing") {
    const std::string bytes = stored_bytes();
    std::minstd_rand random{1};
    for (int round = 0; round < 300; ++round) {
        std::string changed = bytes;
        char& hit = changed[random() % bytes.size()];
        hit = static_cast<char>(static_cast<unsigned char>(hit) ^ 1U << random() % 8);
        CHECK_MESSAGE(survives(changed), round);
    }
}

}  // namespace
}  // namespace floor_watch

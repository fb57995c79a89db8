#include <vigil/record/source.hpp>

#include <archive.h>
#include <archive_entry.h>
#include <unistd.h>

#include "support.hpp"

namespace sources {

using namespace vigil::record;
using namespace std::string_literals;

namespace {

std::string read_back(const std::string& bytes, const std::string& encoding = "UTF-8") {
    return text_of(source::file(ScratchFile{bytes}.path, encoding));
}

std::string compressed(const std::string& text, const char* filter) {
    std::string bytes(text.size() + 1024, '\0');
    std::size_t size = 0;
    archive* writer = archive_write_new();
    archive_entry* entry = archive_entry_new();
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_write_add_filter_by_name(writer, filter);
    archive_write_set_format_raw(writer);
    archive_write_open_memory(writer, bytes.data(), bytes.size(), &size);
    archive_write_header(writer, entry);
    archive_write_data(writer, text.data(), text.size());
    archive_write_free(writer);
    archive_entry_free(entry);
    return bytes.substr(0, size);
}

}  // namespace

TEST_CASE("a byte-order mark decides the encoding") {
    CHECK(read_back("\xEF\xBB\xBFx,é") == "x,é");
    CHECK(read_back("\xFF\xFEx\0,\0\xE9\0"s) == "x,é");
    CHECK(read_back("\xFE\xFF\0x\0,\0\xE9"s) == "x,é");
    CHECK(read_back("x,\xE9", "windows-1252") == "x,é");
    CHECK(read_back("").empty());
    CHECK(read_back("\xFF\xFE").empty());
    CHECK(error_of([] { return read_back("\xFF\xFEx\0y"s); }).ends_with("the text is not valid UTF-16LE"));
    CHECK(error_of([] { return read_back("x", "Klingon"); }).ends_with("there is no encoding \"Klingon\""));
}

TEST_CASE("a character may straddle two blocks") {
    CHECK(read_back("\xFF\xFE" + repeated("\x3D\xD8\x0E\xDE", 40'000)) == repeated("😎", 40'000));
}

TEST_CASE("compressed files are read whole, or refused") {
    std::string text;
    for (int row = 0; row < 50'000; ++row) text.append(std::to_string(row * 7919)).append("\n");

    for (const std::string filter : {"gzip", "zstd"}) {
        INFO(filter);
        const std::string bytes = compressed(text, filter.c_str());
        REQUIRE(bytes.size() < text.size());
        CHECK(read_back(bytes) == text);
        CHECK(read_back(bytes + bytes) == text + text);
        CHECK(error_of([&] {
                  return read_back(bytes.substr(0, bytes.size() - 5));
              }).ends_with("the " + filter + " data is damaged or cut short"));
    }
}

TEST_CASE("gzip's checksum is verified") {
    std::string bytes = compressed("1,2\n", "gzip");
    bytes[bytes.size() - 8] ^= 1;
    CHECK(error_of([&] { return read_back(bytes); }).ends_with("the gzip data is damaged or cut short"));
}

TEST_CASE("a pipe is read like a file") {
    const std::string bytes = compressed("1,2\n", "zstd");
    int ends[2];
    REQUIRE(pipe(ends) == 0);
    REQUIRE(write(ends[1], bytes.data(), bytes.size()) == std::ssize(bytes));
    close(ends[1]);
    CHECK(text_of("/dev/fd/" + std::to_string(ends[0])) == "1,2\n");
    close(ends[0]);
}

TEST_CASE("a file that cannot be read is named, with the cause") {
    CHECK(error_of([] { return text_of("none.csv"); }) == "none.csv: cannot open the file: No such file or directory");
    CHECK(error_of([] { return text_of("."); }) == ".: cannot read the file: Is a directory");
}

}  // namespace sources

#include <vigil/record/journal/blocks.hpp>

#include <algorithm>
#include <cstdio>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "framing.hpp"

namespace vigil::record::detail {
namespace {

// A torn tail costs its whole block, so blocks are small, and many go out in one write.
constexpr std::size_t usual_block_size = 4 * 1024;
constexpr std::size_t usual_write_size = 64 * 1024;

}  // namespace

block_writer::block_writer(sink output, std::string_view schema, std::uint64_t position)
    : block_writer{std::move(output), position} {
    add_preamble();
    add_block(schema_block, schema);
    flush();
}

block_writer::block_writer(sink output, std::uint64_t position)
    : output_{std::move(output)},
      buffer_(usual_write_size),
      block_limit_{buffer_.data()},
      end_{buffer_.data()},
      position_{position} {}

void block_writer::add_preamble() {
    byte_writer out{end_};
    out.bytes(journal_magic.data(), journal_magic.size());
    out.number(journal_version);
    block_limit_ = end_ = out.at;
}

void block_writer::add_block(std::string_view kind, std::string_view contents) {
    start_block(contents.size());
    end_ += contents.copy(end_, contents.size());
    seal_block(kind);
}

block_writer::~block_writer() {
    if (!output_ || failed_) return;
    try {
        flush();
    } catch (const std::exception& problem) {
        std::fprintf(stderr, "vigil::record: the end of a journal is lost: %s\n", problem.what());
    }
}

void block_writer::start_block(std::size_t entry_size) {
    require_health();
    if (entry_size > max_block_contents) throw std::length_error{"vigil::record: a journal's entry is at most 16 MiB"};
    seal_block(entries_block);

    const std::size_t size = std::max(usual_block_size, block_header::size + entry_size);
    if (size > static_cast<std::size_t>(buffer_.data() + buffer_.size() - end_)) {
        flush();
        buffer_.resize(std::max(buffer_.size(), size));
        end_ = buffer_.data();
    }
    block_ = end_;
    block_limit_ = block_ + size;
    block_position_ = position_;
    end_ += block_header::size;
}

void block_writer::seal_block(std::string_view kind) {
    if (block_ == nullptr) return;
    const std::string_view contents{block_ + block_header::size, end_};
    const block_header header{kind, static_cast<std::uint32_t>(contents.size()), block_position_,
                              static_cast<std::uint32_t>(position_ - block_position_), checksum(contents)};
    header.write(std::exchange(block_, nullptr));
    block_limit_ = end_;
}

void block_writer::flush() {
    require_health();
    seal_block(entries_block);
    const std::string_view bytes{buffer_.data(), end_};
    block_limit_ = end_ = buffer_.data();
    failed_ = true;
    if (!bytes.empty()) output_.write(bytes);
    failed_ = false;
}

void block_writer::sync() {
    flush();
    failed_ = true;
    output_.sync();
    failed_ = false;
}

// Part of a failed write may be in the file. It stays a torn tail only if nothing follows it.
void block_writer::require_health() const {
    if (!failed_) return;
    throw std::system_error{std::make_error_code(std::errc::io_error), "vigil::record: the journal has failed before"};
}

}  // namespace vigil::record::detail

#include "storage/container.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <limits>
#include <utility>

#include "boostbin/error.hpp"
#include "storage/whole_file.hpp"

namespace boostbin {
namespace {

constexpr size_t tag_bytes = 4;

uint64_t checksum_of(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

void check_magic(std::string_view bytes, const FileKind& kind, const std::string& path) {
  if (bytes.starts_with(kind.magic)) return;
  throw DataError(
      fmt::format("{}: {}not a boostbin {}", path, bytes.empty() ? "empty, so " : "", kind.noun),
      fmt::format("name a {} that 'boostbin {}' wrote", kind.noun, kind.command));
}

[[noreturn]] void refuse_newer(const std::string& path, const std::string& what) {
  throw DataError(fmt::format("{}: written by a newer boostbin ({})", path, what),
                  "upgrade boostbin to read it");
}

}  // namespace

ContainerWriter::ContainerWriter(const FileKind& kind) : bytes_(kind.magic) {
  ByteWriter version;
  version.put(kind.version);
  bytes_ += version.bytes();
}

void ContainerWriter::add(std::string_view tag, const ByteWriter& section) {
  ByteWriter length;
  length.put<uint64_t>(section.bytes().size());
  // With room for the checksum, so that a large last section is not copied again.
  bytes_.reserve(bytes_.size() + tag_bytes + section.bytes().size() + (2 * sizeof(uint64_t)));
  bytes_.append(tag).append(length.bytes()).append(section.bytes());
}

std::string ContainerWriter::finish() && {
  ByteWriter checksum;
  checksum.put(checksum_of(bytes_));
  return std::move(bytes_) + checksum.bytes();
}

ContainerReader::ContainerReader(std::string_view bytes, const FileKind& kind, std::string path,
                                 Checksum checksum)
    : path_(std::move(path)),
      origin_(fmt::format("{}: the {} is damaged", path_, kind.noun)),
      remedy_(kind.remedy) {
  check_magic(bytes, kind, path_);
  // The checksum comes first, so that a damaged version number is not taken for a newer one.
  ByteReader whole(bytes, origin_, remedy_);
  const std::string_view summed = whole.take(bytes.size() - sizeof(uint64_t));
  whole.require(checksum == Checksum::ignore || whole.get<uint64_t>() == checksum_of(summed),
                "its checksum is wrong, so it was cut short or changed");

  ByteReader body(summed, origin_, remedy_);
  body.take(kind.magic.size());
  const auto version = body.get<uint32_t>();
  body.require(version > 0, "it has no version");
  if (version > kind.version) {
    refuse_newer(path_, fmt::format("format {}; this one reads up to {}", version, kind.version));
  }
  while (!body.at_end()) {
    const std::string_view tag = body.take(tag_bytes);
    const std::string_view contents = body.take(body.get<uint64_t>());
    body.require(unread_.emplace(tag, contents).second, "a section appears twice");
  }
}

ByteReader ContainerReader::section(std::string_view tag) {
  const auto entry = unread_.extract(tag);
  ByteReader reader(entry ? entry.mapped() : "", origin_, remedy_);
  reader.require(!entry.empty(), fmt::format("it has no {} section", tag));
  return reader;
}

void ContainerReader::finish() const {
  for (const auto& [tag, contents] : unread_) {
    const bool optional = tag.front() >= 'a' && tag.front() <= 'z';
    if (!optional) refuse_newer(path_, fmt::format("it has a {} section", tag));
  }
}

std::string read_container(const std::string& path, const FileKind& kind) {
  WholeFile file(path);
  std::string bytes;
  file.read_up_to(kind.magic.size(), bytes);
  check_magic(bytes, kind, path);
  file.read_up_to(std::numeric_limits<size_t>::max(), bytes);
  return bytes;
}

}  // namespace boostbin

#pragma once

// The envelope of every binary file: a magic word, a version, tagged sections and a checksum.
// docs/formats.md gives the layout.

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "base/bytes.hpp"

namespace boostbin {

struct FileKind {
  /// Eight bytes, so that a file is known to be longer than its checksum.
  std::string_view magic;
  /// For messages, such as "model".
  std::string_view noun;
  /// The one written, and the newest that can be read.
  uint32_t version = 1;
  /// The command that writes it, and what to do about a damaged one.
  std::string_view command = "train";
  std::string_view remedy = "copy the file again, or train afresh";
};

class ContainerWriter {
 public:
  explicit ContainerWriter(const FileKind& kind);

  /// `tag` is four letters. A reader that does not know it skips the section if the first is lower
  /// case, and refuses the file otherwise.
  void add(std::string_view tag, const ByteWriter& section);
  std::string finish() &&;

 private:
  std::string bytes_;
};

enum class Checksum : uint8_t { verify, ignore };

class ContainerReader {
 public:
  /// `path` is for messages. The reader and its sections keep views of `bytes`.
  ContainerReader(std::string_view bytes, const FileKind& kind, std::string path,
                  Checksum checksum = Checksum::verify);

  [[nodiscard]] bool has(std::string_view tag) const { return unread_.contains(tag); }
  /// Refuses the file if it has no such section. Each can be taken once.
  ByteReader section(std::string_view tag);
  /// Calls `read(reader, into)` on that section, which it must read to the end.
  void read_section(std::string_view tag, const auto& read, auto& into) {
    ByteReader reader = section(tag);
    read(reader, into);
    reader.expect_end();
  }
  /// Refuses the file if a section that must be understood was not taken.
  void finish() const;

 private:
  std::string path_;
  std::string origin_;
  std::string_view remedy_;
  std::map<std::string_view, std::string_view> unread_;
};

/// The bytes of a file of this kind. Any other is refused after its first few.
std::string read_container(const std::string& path, const FileKind& kind);

}  // namespace boostbin

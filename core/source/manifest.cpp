#include "manifest.h"

#include <map>
#include <vector>

#include "../base/json.h"
#include "../base/location.h"
#include "../base/posix_file.h"
#include "../base/sha256.h"
#include "../base/text.h"

namespace sdkgen_core {
namespace {

constexpr std::size_t kLargestManifest = 16U << 20U;

struct Manifest {
  struct Entry {
    std::string size;
    std::string sha256;
  };
  std::string model;
  // By their paths.
  std::map<std::string, Entry> files;
};

std::string read_text(const std::string& path) {
  // Opening a pipe would wait for ever.
  if (const auto status = status_of(path); status && !status->is_regular) return {};
  const File file = File::open(path);
  if (!file.is_open()) {
    throw Error(ErrorCode::kFileNotFound,
                "Cannot open the manifest " + in_quotes(path) + ": " + last_system_error() + ".");
  }
  const std::uint64_t size = file.status().size;
  std::string text(size <= kLargestManifest ? static_cast<std::size_t>(size) : 0, '\0');
  text.resize(file.read_at(0, text.data(), text.size()));
  return text;
}

[[noreturn]] void refuse(const std::string& path, const std::string& difference) {
  throw Error(ErrorCode::kManifestMismatch,
              in_quotes(path) + " " + difference + ". Download it again.");
}

Manifest read_manifest(const std::string& path) {
  const Json json = Json::parse(read_text(path)).value_or(Json());
  if (json["schema"].text != "1" || json["files"].children.empty()) {
    refuse(path, "is not a manifest of schema 1");
  }
  const auto path_of = [&](const Json& name) {
    if (name.text.empty()) refuse(path, "lacks the name of a file");
    return folder_of(path) + "/" + confined_relative_path(name.text);
  };
  Manifest manifest{path_of(json["model"]), {}};
  for (const Json& file : json["files"].children) {
    const Manifest::Entry entry{file["size"].text, file["sha256"].text};
    if (!manifest.files.emplace(path_of(file["name"]), entry).second) {
      refuse(path, "lists " + in_quotes(file["name"].text) + " twice");
    }
  }
  if (manifest.files.count(manifest.model) == 0) refuse(path, "gives no checksum for its model");
  return manifest;
}

std::string sha256_of(const std::string& path, const Cancellation* cancellation) {
  const File file = File::open(path);
  if (!file.is_open()) refuse(path, "cannot be read: " + last_system_error());
  Sha256 hash;
  std::vector<std::uint8_t> buffer(256U << 10U);
  while (const std::size_t count = file.read(buffer.data(), buffer.size())) {
    Cancellation::check(cancellation);
    hash.add(buffer.data(), count);
  }
  return hash.hex();
}

}  // namespace

std::string verify_manifest(const std::string& location, const Cancellation* cancellation) {
  const Manifest manifest = read_manifest(path_of_location(location));
  // All sizes first: an unfinished download then fails at once.
  for (const auto& [path, entry] : manifest.files) {
    const auto status = status_of(path);
    if (!status || !status->is_regular) refuse(path, "is missing");
    if (std::to_string(status->size) != entry.size) {
      refuse(path, "has " + std::to_string(status->size) + " bytes instead of " + entry.size);
    }
  }
  for (const auto& [path, entry] : manifest.files) {
    if (sha256_of(path, cancellation) != entry.sha256) {
      refuse(path, "does not have the SHA-256 that the manifest gives");
    }
  }
  return manifest.model;
}

}  // namespace sdkgen_core

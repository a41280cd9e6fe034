#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "../base/progress.h"
#include "../http/response.h"
#include "../source/store/store_folder.h"
#include "../tables/store_options.h"
#include "digest.h"

namespace sdkgen_core {

// What the files of one download share.
struct DownloadJob {
  const StoreFolder& store;
  const DownloadOptions& options;
  const http::Client& client;
  const NewDigest& new_digest;
  ByteProgress& progress;
};

// Throws if the answer is a page or a Git LFS pointer, and not the file that `label` names.
void refuse_placeholder(http::Response& response, const std::string& label);

// Brings one file into the store, from wherever an earlier attempt stopped.
class FileDownload {
 public:
  // Sends the first request, so that its answer can be on its way while other files arrive.
  FileDownload(const DownloadJob& job, http::Url url, StoredFile file);

  // Zero if it is not known.
  std::uint64_t missing_bytes() const;
  void hurry();
  // Afterwards the store has the file, whole and with its SHA-256.
  void finish();
  // Whether the server was ever too busy for it.
  bool was_turned_away() const { return was_turned_away_; }

 private:
  void request();
  bool receive();
  bool accept_whole_file();
  bool accept_range();
  void expect_size(std::optional<std::uint64_t> announced);
  void append(std::string_view bytes);
  void hash_what_is_held();
  void start_over();
  [[noreturn]] void refuse(const std::string& difference) const;

  const DownloadJob& job_;
  http::Url url_;
  StoredFile file_;
  // The manifest's, or else what the server has said.
  std::optional<std::uint64_t> size_;
  File partial_;
  std::uint64_t held_ = 0;
  // Whether the bytes come from more than one answer, and so perhaps from two files.
  bool is_pieced_ = false;
  // Whether the server has answered a request for a range with something else.
  bool was_misled_ = false;
  bool was_turned_away_ = false;
  // Null unless it has seen all that is held.
  std::unique_ptr<Digest> digest_;
  std::optional<http::Response> response_;
};

}  // namespace sdkgen_core

#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "../http/transport.h"
#include "../source/store/store_folder.h"
#include "../tables/store_options.h"
#include "digest.h"
#include "expected_model.h"

namespace sdkgen_core {

// What a download takes from the platform.
struct Network {
  http::Transport transport;
  NewDigest new_digest;
};

// When a download asks the server: only if the current version is from another URL, or always.
enum class Asking : std::uint8_t { kIfMissing, kAlways };

// The settings are as option_settings.h describes them.
DownloadOptions download_options_of(const std::vector<std::string>& settings);

// The downloaded versions of one model, of which one is current. Any thread may call any method.
class ModelStore {
 public:
  // It touches no file.
  ModelStore(const std::string& folder, ExpectedModel expected);

  // The folder that is to be kept out of backups.
  std::string root() const;

  // Makes the URL's version the current one, and returns the location to load.
  std::string download(const std::string& url, Asking asking, const DownloadOptions& options,
                       const Network& network) const;

  // Both are empty unless the store has a whole version that fits the SDK.
  std::optional<std::string> current_location() const;
  std::optional<std::string> current_version() const;
  std::uint64_t size() const;
  // A version that an open model uses goes when that is closed.
  void remove() const;

 private:
  class Download;

  // `held` may be null.
  bool is_usable(const std::shared_ptr<HeldVersion>& held,
                 std::shared_ptr<Cancellation> cancellation) const;
  void check(const std::shared_ptr<HeldVersion>& held,
             std::shared_ptr<Cancellation> cancellation) const;

  StoreFolder folder_;
  ExpectedModel expected_;
};

}  // namespace sdkgen_core

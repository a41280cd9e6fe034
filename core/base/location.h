#pragma once

#include <string>
#include <string_view>

namespace sdkgen_core {

// The absolute path that a path or a `file:` URL names. A URL is decoded once, a path never.
std::string path_of_location(std::string_view location);

// A weight file's name as a model gives it, without `.` and `..`. Throws if it leaves the folder.
std::string confined_relative_path(std::string_view location);

std::string folder_of(const std::string& path);

}  // namespace sdkgen_core

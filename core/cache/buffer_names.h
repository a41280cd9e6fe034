#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

// A packed buffer's file is named after the buffer's size, then samples of it, then all its
// content. The first two parts are its fingerprint, which is quick to take.
namespace sdkgen_core {

std::string size_prefix(std::size_t size);
// `sampled` is the buffer or its head.
std::string fingerprint(std::size_t size, std::string_view sampled);
std::string fingerprint_in(const std::string& name);
std::string size_prefix_in(const std::string& name);

bool are_samples_zero(std::string_view sampled);
void zero_samples(std::uint8_t* sampled, std::size_t size);

}  // namespace sdkgen_core

#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace sdkgen_core {

enum class ErrorCode : std::uint8_t {
#define ERROR_CODE(identifier, number, meaning) k##identifier = (number),
#include "../tables/error_codes.def"
#undef ERROR_CODE
};

// The only exception that a binding has to translate.
class Error : public std::runtime_error {
 public:
  Error(ErrorCode code, const std::string& message) : std::runtime_error(message), code_(code) {}
  ErrorCode code() const { return code_; }

 private:
  ErrorCode code_;
};

// Whatever is being handled, as an Error. Call it inside a catch block.
Error current_error();

// The system's description of `errno`.
std::string last_system_error();

}  // namespace sdkgen_core

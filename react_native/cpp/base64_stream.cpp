#include "base64_stream.h"

#include "core/base/errors.h"

namespace sdkgen_core::react {
namespace {

constexpr int kIgnored = -1;
constexpr int kInvalid = -2;

int digit_of(char letter) {
  if (letter >= 'A' && letter <= 'Z') return letter - 'A';
  if (letter >= 'a' && letter <= 'z') return letter - 'a' + 26;
  if (letter >= '0' && letter <= '9') return letter - '0' + 52;
  if (letter == '+' || letter == '-') return 62;
  if (letter == '/' || letter == '_') return 63;
  return letter == '=' || letter == ' ' || letter == '\r' || letter == '\n' ? kIgnored : kInvalid;
}

}  // namespace

StreamContent base64_stream(std::string_view text) {
  const auto read = [text, position = std::size_t{0}, bits = 0U, held = 0U](
                        std::uint8_t* buffer, std::size_t size) mutable {
    std::size_t count = 0;
    for (; count < size && position < text.size(); ++position) {
      const int digit = digit_of(text[position]);
      if (digit == kInvalid) {
        throw Error(ErrorCode::kInvalidArgument,
                    "The text is not base64 at position " + std::to_string(position) +
                        ". Pass a path or URI as it is, without ModelSource.base64.");
      }
      if (digit == kIgnored) {
        // Padding ends a group, also in the middle of texts that were joined.
        if (text[position] == '=') held = 0;
        continue;
      }
      bits = (bits << 6U) | static_cast<unsigned>(digit);
      held += 6;
      if (held < 8) continue;
      held -= 8;
      buffer[count++] = static_cast<std::uint8_t>(bits >> held);
    }
    return count;
  };
  return {read, "is base64"};
}

}  // namespace sdkgen_core::react

#include "metro_stream.h"

#include <fcntl.h>
#include <netdb.h>
#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <memory>
#include <utility>

#include "core/base/text.h"

namespace sdkgen_core::react {
namespace {

constexpr std::string_view kScheme = "http://";
constexpr int kPollMilliseconds = 50;
// Metro reads a whole file before it answers.
constexpr int kPatienceMilliseconds = 120'000;
constexpr std::size_t kLongestHead = 64U << 10U;

// React Native leaves the file's name in the URL as it is.
std::string escaped(std::string_view target) {
  std::string result;
  for (const char letter : target) {
    const auto byte = static_cast<std::uint8_t>(letter);
    result += byte > ' ' && byte < 0x7F ? std::string(1, letter) : "%" + to_hex(&byte, 1);
  }
  return result;
}

class Download {
 public:
  Download(std::string url, const Cancellation& cancellation)
      : url_(std::move(url)), cancellation_(cancellation) {}

  std::size_t read(std::uint8_t* buffer, std::size_t size) {
    if (!socket_.is_open()) start();
    if (remaining_ == 0U) return 0;
    const std::size_t count = receive(buffer, size);
    if (remaining_) {
      if (count == 0) fail("the connection ended early", ErrorCode::kFileTruncated);
      *remaining_ -= std::min<std::uint64_t>(count, *remaining_);
    }
    return count;
  }

 private:
  [[noreturn]] void fail(const std::string& cause,
                         ErrorCode code = ErrorCode::kFileUnreadable) const {
    throw Error(code, "Cannot fetch " + in_quotes(url_) + ": " + cause +
                          ". Check that Metro is running and reachable over plain HTTP.");
  }

  void wait_for(short event) const {
    for (int waited = 0; waited < kPatienceMilliseconds; waited += kPollMilliseconds) {
      Cancellation::check(&cancellation_);
      pollfd watched{socket_.descriptor(), event, 0};
      if (::poll(&watched, 1, kPollMilliseconds) > 0) return;
    }
    fail("the server does not answer");
  }

  std::size_t receive(void* buffer, std::size_t size) const {
    for (;;) {
      wait_for(POLLIN);
      const ssize_t count = ::recv(socket_.descriptor(), buffer, size, 0);
      if (count >= 0) return static_cast<std::size_t>(count);
      if (errno != EINTR && errno != EAGAIN) fail(last_system_error());
    }
  }

  // False, with `errno` set, if the address refuses.
  bool connect_to(const addrinfo& address) {
    socket_ = File(::socket(address.ai_family, address.ai_socktype, address.ai_protocol));
    const int descriptor = socket_.descriptor();
    if (!socket_.is_open() || ::fcntl(descriptor, F_SETFL, O_NONBLOCK) != 0) return false;
    if (::connect(descriptor, address.ai_addr, address.ai_addrlen) == 0) return true;
    if (errno != EINPROGRESS) return false;
    wait_for(POLLOUT);
    int error = 0;
    socklen_t size = sizeof(error);
    if (::getsockopt(descriptor, SOL_SOCKET, SO_ERROR, &error, &size) != 0) return false;
    errno = error;
    return error == 0;
  }

  void connect(const std::string& authority) {
    const std::size_t colon = authority.rfind(':');
    const bool has_port = colon != std::string::npos && authority.back() != ']';
    std::string host = has_port ? authority.substr(0, colon) : authority;
    if (starts_with(host, "[")) host = host.substr(1, host.size() - 2);
    const std::string port = has_port ? authority.substr(colon + 1) : "80";
    addrinfo hints{};
    hints.ai_socktype = SOCK_STREAM;
    addrinfo* found = nullptr;
    if (const int error = ::getaddrinfo(host.c_str(), port.c_str(), &hints, &found)) {
      fail(::gai_strerror(error));
    }
    const std::unique_ptr<addrinfo, decltype(&::freeaddrinfo)> owned(found, ::freeaddrinfo);
    for (const addrinfo* address = found; address != nullptr; address = address->ai_next) {
      if (connect_to(*address)) return;
    }
    fail(last_system_error());
  }

  void send(std::string_view request) const {
    while (!request.empty()) {
      wait_for(POLLOUT);
      const ssize_t count =
          ::send(socket_.descriptor(), request.data(), request.size(), MSG_NOSIGNAL);
      if (count < 0 && errno != EINTR && errno != EAGAIN) fail(last_system_error());
      if (count > 0) request.remove_prefix(static_cast<std::size_t>(count));
    }
  }

  void read_head() {
    std::string head;
    while (!head.ends_with("\r\n\r\n")) {
      unsigned char letter = 0;
      if (head.size() == kLongestHead || receive(&letter, 1) == 0) fail("the answer is not HTTP");
      head += static_cast<char>(std::tolower(letter));
    }
    const auto words = split(std::string_view(head).substr(0, head.find('\r')), ' ');
    if (words.size() < 2 || !starts_with(words[0], "http/")) fail("the answer is not HTTP");
    if (words[1] != "200") {
      fail("the status is " + std::string(words[1]),
           words[1] == "404" ? ErrorCode::kFileNotFound : ErrorCode::kFileUnreadable);
    }
    constexpr std::string_view kLength = "\r\ncontent-length:";
    if (const std::size_t at = head.find(kLength); at != std::string::npos) {
      const std::size_t first = head.find_first_not_of(' ', at + kLength.size());
      remaining_ = parse_unsigned(head.substr(first, head.find('\r', first) - first));
    }
  }

  void start() {
    if (!starts_with(url_, kScheme)) fail("it is not http", ErrorCode::kUnsupportedLocation);
    const std::size_t slash = std::min(url_.find('/', kScheme.size()), url_.size());
    const std::string authority = url_.substr(kScheme.size(), slash - kScheme.size());
    connect(authority);
    // An answer to HTTP/1.0 is never chunked.
    send("GET " + escaped(url_.substr(slash)) + " HTTP/1.0\r\nHost: " + escaped(authority) +
         "\r\n\r\n");
    read_head();
  }

  std::string url_;
  const Cancellation& cancellation_;
  File socket_;
  std::optional<std::uint64_t> remaining_;
};

}  // namespace

StreamContent metro_stream(const std::string& url, const Cancellation& cancellation) {
  const auto download = std::make_shared<Download>(url, cancellation);
  return {
      [download](std::uint8_t* buffer, std::size_t size) { return download->read(buffer, size); },
      "is served by Metro"};
}

}  // namespace sdkgen_core::react

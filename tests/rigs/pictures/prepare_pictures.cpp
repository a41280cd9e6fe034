// Answers the orders of preparer.py. Each is a line of JSON, and then the bytes of its planes.
#include <malloc.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <iostream>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "core/image/picture_preparer.h"

namespace {

using namespace sdkgen_core;
using Bytes = std::vector<std::uint8_t>;

std::int64_t number(const Json& value) { return std::stoll(value.text); }

std::int64_t status_bytes(const std::string& name) {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != name) continue;
  status >> word;
  return std::stoll(word) * 1024;
}

// Starts the peak of resident memory anew, and returns it.
std::int64_t reset_peak() {
  malloc_trim(0);
  std::ofstream("/proc/self/clear_refs") << "5";
  return status_bytes("VmHWM:");
}

// Each has an allocation of its exact size, so that ASan sees a read past its end.
std::vector<Bytes> read_buffers(const Json& planes) {
  std::vector<Bytes> buffers;
  for (const Json& plane : planes.children) {
    const Json& size = plane.children.at(0);
    Bytes& buffer = buffers.emplace_back(static_cast<std::size_t>(number(size)));
    std::cin.read(reinterpret_cast<char*>(buffer.data()),
                  static_cast<std::streamsize>(buffer.size()));
  }
  return buffers;
}

Picture picture_of(const Json& given, const std::vector<Bytes>& buffers) {
  Picture picture;
  picture.width = number(given["width"]);
  picture.height = number(given["height"]);
  picture.format = static_cast<PixelFormat>(number(given["format"]));
  picture.orientation = number(given["orientation"]);
  picture.rotation = number(given["rotation"]);
  picture.is_mirrored = given["is_mirrored"].text == "true";
  picture.original_width = number(given["original_width"]);
  picture.original_height = number(given["original_height"]);
  for (std::size_t i = 0; i < buffers.size(); ++i) {
    const auto& plane = given["planes"].children.at(i).children;
    picture.planes.at(i) = {buffers[i].data(), buffers[i].size(), number(plane.at(1)),
                            number(plane.at(2))};
  }
  return picture;
}

// Hands the picture over by `read_rows` alone, and notes each call in `bands`.
void give_by_rows(Picture& picture, std::string& bands, const std::function<void()>& after_band) {
  const Plane plane = std::exchange(picture.planes[0], {});
  const auto row_size = static_cast<std::size_t>(picture.width) * bytes_per_pixel(picture.format);
  picture.read_rows = [=, &bands](std::size_t first, std::size_t count, std::uint8_t* rows) {
    for (std::size_t y = first; y < first + count; ++y, rows += row_size) {
      std::copy_n(plane.bytes + (y * static_cast<std::size_t>(plane.row_stride)), row_size, rows);
    }
    bands += " " + std::to_string(first) + " " + std::to_string(count);
    after_band();
  };
}

// Each thread's tensor, of which the caller checks that they are alike.
std::vector<PreparedPicture> prepare_on_threads(const PicturePreparer& preparer,
                                                const Picture& picture, std::int64_t count) {
  std::vector<PreparedPicture> results(static_cast<std::size_t>(count));
  std::vector<std::thread> threads;
  for (PreparedPicture& result : results) {
    threads.emplace_back([&] { result = preparer.prepare(picture, nullptr); });
  }
  for (std::thread& thread : threads) thread.join();
  return results;
}

void send(const PreparedPicture& prepared) {
  const Placement& placed = prepared.placement;
  const Value& tensor = *prepared.tensor;
  std::printf("%lld %lld %.17g %.17g %.17g %.17g\n%d", static_cast<long long>(placed.picture_width),
              static_cast<long long>(placed.picture_height), placed.to_picture_x(0),
              placed.to_picture_y(0), placed.to_picture_x(1), placed.to_picture_y(1),
              static_cast<int>(tensor.type()));
  for (const std::int64_t size : tensor.shape()) std::printf(" %lld", static_cast<long long>(size));
  std::printf("\n");
  std::fwrite(tensor.bytes(), 1, tensor.byte_size(), stdout);
}

void prepare(const Json& order, std::string& bands) {
  const std::vector<Bytes> buffers = read_buffers(order["picture"]["planes"]);
  const PicturePreparer preparer(order["description"]);
  Picture picture = picture_of(order["picture"], buffers);
  Cancellation cancellation;
  const std::string& mishap = order["mishap"].text;
  if (mishap == "cancelled") cancellation.cancel();
  if (order["picture"]["by_rows"].text == "true") {
    give_by_rows(picture, bands, [&] {
      if (mishap == "cancelled-by-reader") cancellation.cancel();
      if (mishap == "reader-fails") throw Error(ErrorCode::kNotAPicture, "The reader failed.");
    });
  }
  const std::int64_t threads = number(order["threads"]);
  const std::int64_t resident = reset_peak();
  const std::clock_t start = std::clock();
  const auto results = threads > 0 ? prepare_on_threads(preparer, picture, threads)
                                   : std::vector{preparer.prepare(picture, &cancellation)};
  const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  std::printf("prepared %.9f %lld\n", seconds,
              static_cast<long long>(status_bytes("VmHWM:") - resident));
  for (const PreparedPicture& result : results) send(result);
}

}  // namespace

int main(int, char** arguments) {
  set_runtime_library(arguments[1]);
  for (std::string line; std::getline(std::cin, line); std::fflush(stdout)) {
    const Json order = Json::parse(line).value();
    std::string bands;
    try {
      if (const auto& size = order["divisor_for"].children; !size.empty()) {
        std::printf("%d\n", decoding_divisor(number(size.at(0)), number(size.at(1))));
        continue;
      }
      prepare(order, bands);
    } catch (const Error& error) {
      std::printf("refused %d %s\n", static_cast<int>(error.code()), error.what());
    }
    std::printf("%s\n", bands.c_str());
  }
  // TSan reports a mutex in ONNX Runtime's static destructors.
  std::_Exit(0);
}

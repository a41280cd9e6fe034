// How a test makes the stand-ins' pictures, and sees what was done with them.

#import <CoreVideo/CoreVideo.h>
#import <ImageIO/ImageIO.h>
#import <UIKit/UIKit.h>

#include <atomic>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

namespace stand_in {

using Bytes = std::vector<std::uint8_t>;

// Straight RGBA in sRGB, from the top. Converting other colours and depths is Apple's own work,
// which nothing here imitates.
struct Pixels {
  std::size_t width = 0;
  std::size_t height = 0;
  Bytes rgba;
};

// `pixels` are stretched to the size, so a huge image takes no memory.
CGImageRef create_image(const Pixels &pixels, std::size_t width, std::size_t height);

struct File {
  Pixels pixels;
  std::size_t width = 0;
  std::size_t height = 0;
  // Negative for none.
  int orientation = -1;
  // The other images are black, as is the thumbnail that every file holds.
  std::size_t primary_index = 0;
};

// In a format of the stand-in's own.
NSData *encoded(const File &file);

// Each plane is given as rows without padding. The buffer pads them, as Core Video does.
CVPixelBufferRef create_pixel_buffer(OSType format, std::size_t width, std::size_t height,
                                     const std::vector<Bytes> &planes,
                                     NSDictionary *attachments = nil, bool can_lock = true);

struct Record {
  std::atomic<int> live_objects{0};
  std::atomic<int> locks{0};
  std::atomic<int> draws{0};
  // Of the last draw: the bitmap's width, and the image's.
  std::atomic<std::size_t> bitmap_width{0};
  std::atomic<std::size_t> image_width{0};
  std::atomic<bool> image_was_cached{false};
  std::optional<std::function<void()>> before_draw;
};

[[clang::no_destroy]] extern Record record;

}  // namespace stand_in

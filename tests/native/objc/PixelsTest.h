// Tests of pictures that need none of Apple's frameworks. Each function at the left margin that
// returns void is one.

#import "TaskSupport.h"

#include <algorithm>
#include <array>

namespace {

using Bytes = std::vector<std::uint8_t>;
using Rgb = std::array<int, 3>;

// Detector's input has this size, so it is given such a picture unchanged.
constexpr int kSide = 8;

// No two pixels are alike, so every turn shows.
Rgb pattern(int x, int y) { return {30 * x, 30 * y, 200 - (x * y)}; }

// `order` has a letter for each byte of a pixel. Alpha is opaque.
Bytes pattern_as(const std::string &order, int padding = 0) {
  Bytes bytes;
  for (int y = 0; y < kSide; ++y) {
    for (int x = 0; x < kSide; ++x) {
      for (const char letter : order) {
        const int level = letter == 'a' ? 255 : pattern(x, y)[std::string("rgb").find(letter)];
        bytes.push_back(static_cast<std::uint8_t>(level));
      }
    }
    bytes.insert(bytes.end(), static_cast<std::size_t>(padding), 0xAB);
  }
  return bytes;
}

auto data_with(const Bytes &bytes) {
  return [NSData dataWithBytes:bytes.data() length:bytes.size()];
}

auto rgb_picture(const Bytes &bytes, NSInteger width, NSInteger height) {
  return [VerifiedPicture pixels:data_with(bytes)
                           width:width
                          height:height
                          format:VerifiedPixelFormatRgb
                       rowStride:width * 3];
}

auto prepared(VerifiedPicture *picture, NSError **error = nullptr) {
  static VerifiedDetector *detector = load<VerifiedDetector>(@"detector");
  return [detector prepareImage:picture error:error];
}

template <typename Wanted>
bool shows(VerifiedPicture *picture, Wanted wanted, int tolerance = 0) {
  const Bytes found = elements_of<std::uint8_t>(prepared(picture).tensor);
  for (int i = 0; i < kSide * kSide * 3; ++i) {
    const Rgb pixel = wanted(i / 3 % kSide, i / 3 / kSide);
    const auto at = static_cast<std::size_t>(i);
    if (std::abs(found[at] - pixel[at % 3]) > tolerance) return false;
  }
  return true;
}

// What a viewer shows of the pattern, by EXIF's table of where the stored rows and columns lie.
auto pattern_upright(int orientation) {
  return [=](int x, int y) {
    const int last = kSide - 1;
    const std::array<Rgb, 8> stored{
        pattern(x, y), pattern(last - x, y), pattern(last - x, last - y), pattern(x, last - y),
        pattern(y, x), pattern(y, last - x), pattern(last - y, last - x), pattern(last - y, x)};
    return stored.at(static_cast<std::size_t>(orientation - 1));
  };
}

// Half-transparent red, over the white that shows through.
Rgb pink(int, int) { return {255, 127, 127}; }

Bytes repeated(const Bytes &pixel, int count = kSide * kSide) {
  Bytes bytes;
  while (count-- > 0) bytes.insert(bytes.end(), pixel.begin(), pixel.end());
  return bytes;
}

// A frame whose brightness changes down the rows, and whose colour is strong.
constexpr std::uint8_t kU = 100;
constexpr std::uint8_t kV = 170;

Bytes luma_plane() {
  Bytes bytes;
  for (int i = 0; i < kSide * kSide; ++i) bytes.push_back(std::uint8_t(70 + (i / kSide * 15)));
  return bytes;
}

// From the definitions in BT.601 and BT.709.
auto frame_in_rgb(bool is_709, bool is_full) {
  return [=](int, int row) {
    const double red_share = is_709 ? 0.2126 : 0.299;
    const double blue_share = is_709 ? 0.0722 : 0.114;
    const double y = is_full ? 70 + (row * 15) : (70 + (row * 15) - 16) * 255.0 / 219;
    const double scale = is_full ? 1 : 255.0 / 224;
    const double red = y + (2 * (1 - red_share) * (kV - 128) * scale);
    const double blue = y + (2 * (1 - blue_share) * (kU - 128) * scale);
    const double green =
        (y - (red_share * red) - (blue_share * blue)) / (1 - red_share - blue_share);
    const auto level = [](double value) { return std::clamp(int(std::lround(value)), 0, 255); };
    return Rgb{level(red), level(green), level(blue)};
  };
}

void raw_pixels() {
  const auto packed = [](const Bytes &bytes, VerifiedPixelFormat format) {
    return [VerifiedPicture pixels:data_with(bytes)
                             width:kSide
                            height:kSide
                            format:format
                         rowStride:NSInteger(bytes.size()) / kSide];
  };
  CHECK(shows(packed(pattern_as("rgba", 5), VerifiedPixelFormatRgba), pattern));
  CHECK(shows(packed(pattern_as("bgra"), VerifiedPixelFormatBgra), pattern));
  CHECK(shows(packed(pattern_as("rgb", 1), VerifiedPixelFormatRgb), pattern));
  CHECK(shows(packed(pattern_as("bgr"), VerifiedPixelFormatBgr), pattern));
  CHECK(shows(packed(pattern_as("r", 3), VerifiedPixelFormatGrey),
              [](int x, int) { return Rgb{30 * x, 30 * x, 30 * x}; }));
  CHECK(shows(packed(repeated({255, 0, 0, 128}), VerifiedPixelFormatRgba), pink, 1));
  CHECK(shows(packed(repeated({128, 0, 0, 128}), VerifiedPixelFormatRgbaPremultiplied), pink, 1));
  CHECK(shows(packed(repeated({0, 0, 128, 128}), VerifiedPixelFormatBgraPremultiplied), pink, 1));

  const Bytes bytes = pattern_as("rgb");
  FAILS(InvalidArgument, @"too few", prepared(rgb_picture(bytes, kSide, kSide + 1), &error));
  FAILS(InvalidArgument, @"0 by 8", prepared(rgb_picture(bytes, 0, kSide), &error));
  FAILS(InvalidArgument, @"Picture.yuv",
        prepared(packed(bytes, VerifiedPixelFormatYuv601Full), &error));
  FAILS(InvalidArgument, @"no pixel format 260",
        prepared(packed(bytes, VerifiedPixelFormat(260)), &error));
  FAILS(InvalidArgument, @"Picture was expected", prepared(nil, &error));
}

void borrowed_pixels_are_not_copied_and_mutable_data_is() {
  Bytes bytes = repeated({0, 0, 0});
  const auto borrow = [&](NSInteger length) {
    return [VerifiedPicture borrowedBytes:bytes.data()
                                   length:length
                                    width:kSide
                                   height:kSide
                                   format:VerifiedPixelFormatRgb
                                rowStride:kSide * 3];
  };
  VerifiedPicture *picture = borrow(NSInteger(bytes.size()));
  const Bytes later = pattern_as("rgb");
  std::copy(later.begin(), later.end(), bytes.begin());
  CHECK(shows(picture, pattern));
  FAILS(InvalidArgument, @"negative", prepared(borrow(-1), &error));

  NSMutableData *data = [data_with(later) mutableCopy];
  picture = [VerifiedPicture pixels:data
                              width:kSide
                             height:kSide
                             format:VerifiedPixelFormatRgb
                          rowStride:kSide * 3];
  data.length = 0;
  CHECK(shows(picture, pattern));
}

void yuv_planes() {
  const auto frame = [](VerifiedPixelFormat format, const Bytes &u, const Bytes &v) {
    return [VerifiedPicture yuvWithY:data_with(luma_plane())
                                   u:data_with(repeated(u, 16))
                                   v:data_with(repeated(v, 16))
                               width:kSide
                              height:kSide
                              format:format
                          yRowStride:kSide
                         uvRowStride:NSInteger(4 * u.size())
                       uvPixelStride:NSInteger(u.size())];
  };
  CHECK(shows(frame(VerifiedPixelFormatYuv601Full, {kU}, {kV}), frame_in_rgb(false, true), 1));
  CHECK(shows(frame(VerifiedPixelFormatYuv601Video, {kU}, {kV}), frame_in_rgb(false, false), 1));
  CHECK(shows(frame(VerifiedPixelFormatYuv709Full, {kU}, {kV}), frame_in_rgb(true, true), 1));
  CHECK(
      shows(frame(VerifiedPixelFormatYuv709Video, {kU, 0}, {kV, 0}), frame_in_rgb(true, false), 1));
  FAILS(InvalidArgument, @"V plane",
        prepared(frame(VerifiedPixelFormatYuv601Full, {kU}, {}), &error));
  FAILS(InvalidArgument, @"need a YUV format",
        prepared(frame(VerifiedPixelFormatGrey, {kU}, {kV}), &error));
}

void turns_apply_in_the_order_of_the_calls() {
  VerifiedPicture *picture = rgb_picture(pattern_as("rgb"), kSide, kSide);
  CHECK(shows([picture rotatedByDegrees:90], pattern_upright(6)));
  CHECK(shows([picture rotatedByDegrees:-450], pattern_upright(8)));
  CHECK(shows([[picture rotatedByDegrees:90] rotatedByDegrees:90], pattern_upright(3)));
  CHECK(shows([picture mirrored], pattern_upright(2)));
  CHECK(shows([[picture mirrored] mirrored], pattern));
  CHECK(shows([[picture rotatedByDegrees:90] mirrored], pattern_upright(5)));
  CHECK(shows([[picture mirrored] rotatedByDegrees:90], pattern_upright(7)));
  FAILS(InvalidArgument, @"is 45 degrees",
        prepared([[picture rotatedByDegrees:45] rotatedByDegrees:45], &error));
  FAILS(InvalidArgument, @"multiple of 90",
        prepared([[picture mirrored] rotatedByDegrees:NSIntegerMin], &error));
}

void a_letterbox_maps_positions_back() {
  VerifiedPicture *picture = rgb_picture(repeated({9, 9, 9}, 20 * 40), 20, 40);
  VerifiedDetector *model = load<VerifiedDetector>(@"detector");
  VerifiedPreparedPicture<VerifiedUInt8Tensor *> *wide = await(nullptr, [&](auto done) {
    [model prepareImage:[picture rotatedByDegrees:90] completion:done];
  });
  CHECK(wide.pictureWidth == 40 && wide.pictureHeight == 20);
  CHECK(near([wide toPictureX:2], 10) && near([wide toPictureY:2], 0));
  const Bytes seen = elements_of<std::uint8_t>([model runWithImage:wide.tensor error:nullptr].seen);
  CHECK(seen.front() == 114 && seen[4 * kSide * 3] == 9);
  FAILS(Cancelled, @"Cancelled", [model prepareImage:picture options:cancelled() error:&error]);
  [model close];
  FAILS(Closed, @"closed", [model prepareImage:picture error:&error]);
  CHECK(elements_of<std::uint8_t>(wide.tensor) == seen);
}

void picture_labels() {
  VerifiedColours *model = load<VerifiedColours>(@"colours");
  VerifiedPicture *picture = rgb_picture(repeated({10, 200, 90}), kSide, kSide);
  CHECK([names_of([model classifyPicture:picture error:nullptr]) isEqual:@"green blue red"]);
  NSArray *labels = await(nullptr, [&](auto done) {
    [model classifyPicture:picture count:2 options:nil completion:done];
  });
  CHECK([names_of(labels) isEqual:@"green blue"]);
  VerifiedFloat32Tensor *input = [model preparePixelValues:picture error:nullptr].tensor;
  CHECK(near(values_of(input)[0], ((10 / 255.0) - 0.5) / 0.25));
  FAILS(InvalidArgument, @"count",
        [model classifyPicture:picture count:0 options:nil error:&error]);
}

}  // namespace

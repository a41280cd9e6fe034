#include "picture_request.h"

#include <algorithm>
#include <utility>

#include "base64_stream.h"
#include "metro_stream.h"
#include "picture_decoder.h"
#include "tasks/js_tasks.h"

namespace sdkgen_core::react {
namespace {

// The same bytes in memory that another thread may read.
View kept(const View& view) {
  if (view.owner || view.size == 0) return view;
  const Shape shape{static_cast<std::int64_t>(view.size)};
  const ValuePtr copy = Value::allocate(ElementType::kUInt8, shape, false);
  std::copy_n(view.bytes, view.size, copy->writable_bytes());
  return {copy->writable_bytes(), view.size, copy};
}

Picture pixels_of(jsi::Runtime& js, const jsi::Object& wire) {
  Picture picture;
  picture.width = integer_at(js, wire, "width");
  picture.height = integer_at(js, wire, "height");
  picture.format = static_cast<PixelFormat>(integer_at(js, wire, "format"));
  const jsi::Array planes = array_at(js, wire, "planes");
  const auto owners = std::make_shared<std::vector<ValuePtr>>();
  for (std::size_t i = 0, end = planes.size(js); i < end; ++i) {
    const jsi::Object plane = planes.getValueAtIndex(js, i).asObject(js);
    const std::int64_t row_stride =
        plane.getProperty(js, "rowStride").isNull()
            ? picture.width * static_cast<std::int64_t>(bytes_per_pixel(picture.format))
            : integer_at(js, plane, "rowStride");
    const View view = kept(view_of(js, plane.getPropertyAsObject(js, "data")));
    picture.planes.at(i) = {view.bytes, view.size, row_stride,
                            integer_at(js, plane, "pixelStride")};
    owners->push_back(view.owner);
  }
  picture.owner = owners;
  return picture;
}

std::string read_all(const StreamContent& stream) {
  constexpr std::size_t kChunkSize = 64U << 10U;
  std::string bytes;
  for (std::size_t count = 1; count > 0;) {
    const std::size_t held = bytes.size();
    bytes.resize(held + kChunkSize);
    count = stream.read(reinterpret_cast<std::uint8_t*>(&bytes[held]), kChunkSize);
    bytes.resize(held + count);
  }
  return bytes;
}

std::string bytes_of_data_uri(const std::string& base64) {
  try {
    return read_all(base64_stream(base64));
  } catch (const Error&) {
    throw Error(ErrorCode::kNotAPicture, "The picture's data: URI does not hold valid base64.");
  }
}

}  // namespace

PictureRequest::PictureRequest(jsi::Runtime& js, const jsi::Object& wire)
    : rotation_(integer_at(js, wire, "rotation")),
      is_mirrored_(wire.getProperty(js, "isMirrored").asBool()) {
  if (wire.hasProperty(js, "pixels")) {
    pixels_ = pixels_of(js, wire.getPropertyAsObject(js, "pixels"));
    return;
  }
  const jsi::Object file = wire.getPropertyAsObject(js, "file");
  kind_ = static_cast<SourceKind>(integer_at(js, file, "kind"));
  if (kind_ == SourceKind::kBuffer) {
    bytes_ = kept(view_of(js, file.getPropertyAsObject(js, "content")));
  } else {
    content_ = text_at(js, file, "content");
  }
}

void PictureRequest::with_picture(const Cancellation& cancellation,
                                  const std::function<void(const Picture&)>& use) const {
  const auto use_turned = [&](Picture picture) {
    Cancellation::check(&cancellation);
    picture.rotation = rotation_;
    picture.is_mirrored = is_mirrored_;
    use(picture);
  };
  // A decoder cannot be stopped, so work that was cancelled in the queue must not reach it.
  Cancellation::check(&cancellation);
  if (pixels_) {
    use_turned(*pixels_);
  } else if (kind_ == SourceKind::kServed) {
    const std::string bytes = read_all(metro_stream(content_, cancellation));
    platform::with_decoded({SourceKind::kBuffer, bytes}, use_turned);
  } else if (kind_ == SourceKind::kBase64) {
    const std::string bytes = bytes_of_data_uri(content_);
    platform::with_decoded({SourceKind::kBuffer, bytes}, use_turned);
  } else if (kind_ == SourceKind::kBuffer) {
    const std::string_view bytes(reinterpret_cast<const char*>(bytes_.bytes), bytes_.size);
    platform::with_decoded({SourceKind::kBuffer, bytes}, use_turned);
  } else {
    platform::with_decoded({kind_, content_}, use_turned);
  }
}

}  // namespace sdkgen_core::react

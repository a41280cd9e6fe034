#include "errors.h"

#include <cerrno>
#include <new>
#include <system_error>

namespace sdkgen_core {

Error current_error() {
  try {
    throw;
  } catch (const Error& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return {ErrorCode::kOutOfMemory, "Out of native memory."};
  } catch (const std::exception& error) {
    return {ErrorCode::kInternal, error.what()};
  } catch (...) {
    return {ErrorCode::kInternal, "An unknown native exception was thrown."};
  }
}

std::string last_system_error() { return std::generic_category().message(errno); }

}  // namespace sdkgen_core

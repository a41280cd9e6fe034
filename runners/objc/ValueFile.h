// Values in the format of sdkgen/harness/protocol/value_file.py.

#import "Driver.h"

namespace runner {

Values read_values(const std::string& path);
void append_values(const std::string& path, const Values& values);

}  // namespace runner

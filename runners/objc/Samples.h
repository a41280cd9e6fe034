#import "ValueFile.h"

#include <utility>

namespace runner {

// A job's inputs, in turn and round again. Only one sample is in memory at a time.
class Samples {
 public:
  explicit Samples(std::vector<std::string> files) : files_(std::move(files)) { read(); }

  const Values &next() {
    if (std::exchange(is_used_, true)) {
      index_ = (index_ + 1) % files_.size();
      read();
    }
    return values_;
  }

 private:
  void read() {
    values_.clear();
    @autoreleasepool {
      values_ = read_values(files_.at(index_));
    }
  }

  std::vector<std::string> files_;
  Values values_;
  std::size_t index_ = 0;
  bool is_used_ = false;
};

}  // namespace runner

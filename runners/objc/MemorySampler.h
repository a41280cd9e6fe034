#ifdef __APPLE__
#include <mach/mach.h>
#endif

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <fstream>
#include <string>
#include <thread>

namespace runner {

// Watches the memory that the system kills an app for, above its level at the start.
class MemorySampler {
 public:
  MemorySampler() = default;
  MemorySampler(const MemorySampler&) = delete;
  MemorySampler& operator=(const MemorySampler&) = delete;
  ~MemorySampler() { stop(); }

  void start() {
    baseline_ = private_bytes();
    start_ = Clock::now();
    thread_ = std::thread(&MemorySampler::watch, this);
  }

  void stop() {
    if (!thread_.joinable()) return;
    stopped_ = true;
    thread_.join();
    sample();
  }

  std::int64_t now() const { return std::max<std::int64_t>(0, private_bytes() - baseline_); }
  std::int64_t peak() const { return *std::max_element(peaks_.begin(), peaks_.end()); }

  // For equal stretches of time, the start in milliseconds and the peak.
  void write_timeline(std::ostream& results) const {
    for (std::size_t slot = 0; slot <= last_slot_; ++slot) {
      results << "memory=" << slot * slot_millis_ << ' ' << peaks_[slot] << '\n';
    }
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::size_t kSlots = 128;

  static std::int64_t private_bytes() {
#ifdef __APPLE__
    task_vm_info_data_t info{};
    mach_msg_type_number_t count = TASK_VM_INFO_COUNT;
    task_info(mach_task_self(), TASK_VM_INFO, reinterpret_cast<task_info_t>(&info), &count);
    return static_cast<std::int64_t>(info.phys_footprint);
#else
    std::ifstream status("/proc/self/status");
    std::int64_t total = 0;
    for (std::string word; status >> word;) {
      std::int64_t kibibytes = 0;
      if (word == "RssAnon:" || word == "RssShmem:" || word == "VmSwap:") status >> kibibytes;
      total += kibibytes * 1024;
    }
    return total;
#endif
  }

  void watch() {
    while (!stopped_) {
      sample();
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  }

  void sample() {
    const auto millis = static_cast<std::size_t>(
        std::chrono::duration_cast<std::chrono::milliseconds>(Clock::now() - start_).count());
    for (; millis / slot_millis_ >= kSlots; slot_millis_ *= 2, last_slot_ /= 2) {
      for (std::size_t slot = 0; slot < kSlots; ++slot) {
        peaks_[slot] = slot < kSlots / 2 ? std::max(peaks_[2 * slot], peaks_[2 * slot + 1]) : 0;
      }
    }
    for (; last_slot_ < millis / slot_millis_; ++last_slot_) {
      peaks_[last_slot_] = std::max(peaks_[last_slot_], last_bytes_);
    }
    last_bytes_ = now();
    peaks_[last_slot_] = std::max(peaks_[last_slot_], last_bytes_);
  }

  std::int64_t baseline_ = 0;
  std::int64_t last_bytes_ = 0;
  Clock::time_point start_;
  std::array<std::int64_t, kSlots> peaks_{};
  std::size_t slot_millis_ = 1;
  std::size_t last_slot_ = 0;
  std::atomic<bool> stopped_{false};
  std::thread thread_;
};

}  // namespace runner

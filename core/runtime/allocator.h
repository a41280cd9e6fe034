#pragma once

#include <cstdint>
#include <memory>

#include "../base/arena.h"
#include "../base/cancellation.h"

// The CPU allocator that the SDK gives to ONNX Runtime. It replaces ONNX Runtime's arena, which
// never shrinks, and lives on for as long as any output does.
namespace sdkgen_core {

// ONNX Runtime's kernels may read a little past a buffer.
inline constexpr std::size_t kOverrunAllowance = 64;

// The memory of one model. What is idle goes back when this is destroyed, and each block that an
// output still holds goes back when it is freed.
class ModelMemory {
 public:
  explicit ModelMemory(bool keeps_freed_pages);
  ModelMemory(const ModelMemory&) = delete;
  ModelMemory& operator=(const ModelMemory&) = delete;
  ~ModelMemory();

  // False if the session has ONNX Runtime's own allocators.
  bool is_used() const { return is_used_; }
  void mark_as_used() { is_used_ = true; }
  void trim() const { arena_->trim(); }
  bool populate_ahead() const { return arena_->populate_ahead(); }

 private:
  friend class AllocationScope;
  std::shared_ptr<Arena> arena_;
  bool is_used_ = false;
};

// Gives back what every model keeps for later runs.
void trim_memory();

// Is offered each buffer that ONNX Runtime asks for while it creates a session.
class WeightBuffers {
 public:
  virtual ~WeightBuffers() = default;
  // Null leaves the buffer to the model's memory. Else it comes from `lend_pages`.
  virtual void* allocate(std::size_t size) noexcept = 0;
  // Called before any lent pages are unmapped.
  virtual void release(const Mapping& pages) noexcept = 0;
};

// The pages stay, and the result stays valid, until ONNX Runtime frees their address.
Mapping& lend_pages(Mapping pages);

// While this lives, what ONNX Runtime allocates on this thread is the model's. It is one run,
// unless `begin_load` is called.
class AllocationScope {
 public:
  explicit AllocationScope(const ModelMemory& memory);
  AllocationScope(const AllocationScope&) = delete;
  AllocationScope& operator=(const AllocationScope&) = delete;
  ~AllocationScope();

  // Makes the next session of this thread take the allocator, if it has the config entry
  // `session.use_env_allocators`. `weights` may be null. Throws kCacheUnavailable if the app has
  // registered an allocator of its own.
  void begin_load(WeightBuffers* weights, const Cancellation* cancellation);
  // What the load has allocated and not freed, without lent pages.
  std::uint64_t held_bytes() const { return held_bytes_; }

  // ONNX Runtime calls these, on any thread.
  static void* allocate(std::size_t size) noexcept;
  static void release(void* address) noexcept;

 private:
  void end_registration();

  const std::shared_ptr<Arena>& arena_;
  AllocationScope* outer_;
  WeightBuffers* weights_ = nullptr;
  bool is_load_ = false;
  bool is_registered_ = false;
  std::uint64_t held_bytes_ = 0;
};

}  // namespace sdkgen_core

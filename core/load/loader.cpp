#include "loader.h"

#include <sys/utsname.h>
#if defined(__linux__) && !defined(__x86_64__) && !defined(__i386__)
#include <sys/auxv.h>
#endif

#include <algorithm>
#include <chrono>
#include <cstring>
#include <utility>

#include "../base/content_hash.h"
#include "../base/progress.h"
#include "../base/text.h"
#include "../cache/optimized_graph.h"
#include "../cache/packing_allocator.h"
#include "../runtime/providers.h"
#include "../runtime/session_options.h"
#include "prepared_model.h"

namespace sdkgen_core {
namespace {

// Below this, packing on the heap costs next to nothing and the disk would gain nothing.
constexpr std::uint64_t kSmallestWorthCaching = 1U << 20U;
// Without packing, ONNX Runtime's memory pattern also plans the stored tensors, in quadratic time.
constexpr std::size_t kMostTensorsToPlan = 4096;
// The cache is a convenience, so it never takes the last of the user's disk.
constexpr std::uint64_t kDiskLeftFree = 256U << 20U;

// The features by which ONNX Runtime picks its kernels, and with them the packed layout.
std::string cpu_identity() {
  utsname system{};
  ::uname(&system);
  std::string identity = system.machine;
#if defined(__linux__) && (defined(__x86_64__) || defined(__i386__))
  identity += __builtin_cpu_supports("avx2") != 0 ? " avx2" : "";
  identity += __builtin_cpu_supports("avx512f") != 0 ? " avx512" : "";
#elif defined(__linux__)
  identity +=
      " " + std::to_string(::getauxval(AT_HWCAP)) + " " + std::to_string(::getauxval(AT_HWCAP2));
#endif
  return identity;
}

std::string cache_key(const PreparedModel& model, const LoadOptions& options) {
  std::vector<std::string> parts{runtime().version, ort().GetBuildInfoString(), cpu_identity(),
                                 model.identity(),
                                 std::to_string(static_cast<int>(options.optimization))};
  for (const auto& [name, size] : options.dimensions) {
    parts.push_back(name + "=" + std::to_string(size));
  }
  const auto add = [&](const Entries& entries) {
    for (const auto& [key, value] : entries) parts.insert(parts.end(), {key, value});
  };
  add(options.config);
  for (const Provider& provider : options.providers) {
    add({{provider.name, provider.library}});
    add(provider.options);
  }
  return join(parts, "\n");
}

class Loader {
 public:
  Loader(Source source, const Signature& signature, const LoadOptions& options, LoadedModel& result)
      : signature_(signature),
        options_(options),
        cache_(options.cache_folder, options.cache_budget),
        result_(result),
        notes_(result.report.notes),
        model_(std::move(source), {options, cache_, result.report, signature.model_name()}) {}

  void load() {
    result_.report.source = model_.label();
    result_.dependencies = model_.dependencies();
    advance(options_, LoadStage::kPreparing, 0, model_.packable_bytes());
    const auto mappings_before = file_mappings();
    try {
      if (!load_with_providers()) load_on_cpu();
      signature_.require_match(result_.session.get(), model_.label());
    } catch (const Error& error) {
      Cancellation::check(options_.cancellation.get());
      model_.require_unchanged();
      explain(error);
    }
    model_.require_unchanged();
    model_.measure(mappings_before, was_inlined_, result_.report);
    advance(options_, LoadStage::kDone, model_.packable_bytes(), model_.packable_bytes());
  }

 private:
  [[noreturn]] void explain(const Error& error) const {
    if (error.code() == ErrorCode::kLoadFailed || error.code() == ErrorCode::kWrongModel) {
      model_.discard_copies();
    }
    if (!model_.is_onnx() && std::strstr(error.what(), "verification failed") != nullptr) {
      throw Error(
          ErrorCode::kNotAModel,
          model_.label() + " is in the .ort format, but cut short or damaged. Download it again.");
    }
    throw Error(error);
  }

  // Throws, or notes the fallback, as the caller's policy says.
  void give_up_on(const std::string& providers, const Error& error) {
    Cancellation::check(options_.cancellation.get());
    const std::string message = providers + " cannot be used: " + error.what();
    if (options_.provider_policy != ProviderPolicy::kFallBack) {
      throw Error(ErrorCode::kProviderUnavailable,
                  message + " (The fall-back provider policy would use the CPU.)");
    }
    notes_.push_back(message);
  }

  // False if the CPU is all that is left.
  bool load_with_providers() {
    if (options_.providers.empty()) return false;
    const auto session_options = make_session_options(options_);
    std::vector<Provider> appended;
    std::vector<std::string> names;
    ProviderNeeds needs;
    for (Provider provider : options_.providers) {
      if (provider.name == kCpuProvider) break;
      try {
        const ProviderNeeds own = prepare_provider(provider, options_);
        if (provider.name == kCoreMlProvider) keep_compiled_model(provider);
        append_provider(session_options.get(), provider);
        needs.inline_weights |= own.inline_weights;
        needs.packing |= own.packing;
        names.push_back(provider.name);
        appended.push_back(std::move(provider));
      } catch (const Error& error) {
        if (error.code() != ErrorCode::kProviderUnavailable) throw;
        give_up_on(provider.name, error);
      }
    }
    if (appended.empty()) return false;
    if (options_.provider_policy == ProviderPolicy::kRequireWholeGraph) {
      set_config(session_options.get(), "session.disable_cpu_ep_fallback", "1");
    }
    try {
      const auto turn = wait_for_turn(appended);
      create_provider_session(session_options.get(), needs);
    } catch (const Error& error) {
      // The model is to blame if the CPU refuses it too.
      if (error.code() == ErrorCode::kLoadFailed && !loads_on_cpu()) throw;
      give_up_on(join(names, " and "), error);
      return false;
    }
    result_.report.providers = providers_in_use(result_.session.get(), appended, notes_);
    return true;
  }

  void create_provider_session(OrtSessionOptions* session_options, ProviderNeeds needs) {
    auto whole = needs.inline_weights ? model_.with_weights_inline() : std::nullopt;
    if (whole) {
      // Core ML keys its cache by the model's path or by this, and bytes have no path.
      *whole += Skeleton::metadata_field("COREML_CACHE_KEY",
                                         ContentHash::of(cache_key(model_, options_)));
    }
    const bool on_heap = whole || needs.packing || options_.weights == WeightsMode::kHeap;
    create_session(session_options, on_heap ? WeightsMode::kHeap : WeightsMode::kMapped,
                   whole ? std::string_view(*whole) : model_.bytes());
    was_inlined_ = whole.has_value();
    if (was_inlined_) {
      notes_.emplace_back("The weights were read into memory: the provider takes no mapped ones.");
    } else if (needs.packing && options_.weights != WeightsMode::kHeap) {
      notes_.emplace_back("The weights are packed on the heap: the provider may need them packed.");
    } else if (!on_heap && options_.weights != WeightsMode::kMapped) {
      notes_.emplace_back("The weights are mapped: only the CPU provider's can be cached.");
    }
  }

  bool loads_on_cpu() {
    try {
      create_session(make_session_options(options_).get(), WeightsMode::kMapped, model_.bytes());
      result_.session.reset();
      return true;
    } catch (const Error&) {
      return false;
    }
  }

  // Core ML compiles the model at every load unless it has a folder to keep it in.
  void keep_compiled_model(Provider& provider) {
    constexpr const char* kFolderOption = "ModelCacheDirectory";
    const auto is_folder = [&](const auto& entry) { return entry.first == kFolderOption; };
    if (std::any_of(provider.options.begin(), provider.options.end(), is_folder)) return;
    try {
      const auto entry = cache_.entry("coreml", cache_key(model_, options_));
      if (!cache_.fit_budget(entry->names().empty() ? model_.packable_bytes() : 0)) refuse_budget();
      provider.options.emplace_back(kFolderOption, entry->path());
      result_.dependencies.push_back(entry);
    } catch (const Error& error) {
      notes_.push_back(std::string("Core ML's compiled model is not kept. ") + error.what());
    }
  }

  void load_on_cpu() {
    result_.report.providers = {kCpuProvider};
    WeightsMode weights = options_.weights;
    const bool is_auto = weights == WeightsMode::kAuto;
    if (is_auto && model_.packable_bytes() < kSmallestWorthCaching) {
      notes_.emplace_back("The weights are mapped: too few would be packed for a cache to help.");
      weights = WeightsMode::kMapped;
    } else if (is_auto || weights == WeightsMode::kCached) {
      try {
        load_cached();
        return;
      } catch (const Error& error) {
        const bool is_cache_fault = error.code() == ErrorCode::kCacheUnavailable ||
                                    error.code() == ErrorCode::kMappingFailed;
        if (!is_auto || !is_cache_fault) throw;
        notes_.push_back(std::string("The weights are mapped instead of cached. ") + error.what());
        result_.session.reset();
        weights = WeightsMode::kMapped;
      }
    }
    create_session(make_session_options(options_).get(), weights, model_.bytes());
  }

  [[noreturn]] void refuse_budget() const {
    throw Error(ErrorCode::kCacheUnavailable,
                format_bytes(model_.packable_bytes()) + " of packed weights do not fit the cache " +
                    "budget of " + format_bytes(cache_.budget_bytes()) +
                    ". Raise it in the load options.");
  }

  void load_cached() {
    const auto entry = cache_.entry("packed", cache_key(model_, options_));
    const std::uint64_t expected = model_.packable_bytes();
    if (expected > cache_.budget_bytes()) {
      // The budget may have been larger when the entry was made.
      entry->discard();
      refuse_budget();
    }
    if (!PackedWeights::is_complete(*entry)) {
      cache_.require_disk();
      entry->keep_only({});
      if (!cache_.fit_budget(expected)) refuse_budget();
      cache_.require_free_space(expected +
                                (options_.weights == WeightsMode::kAuto ? kDiskLeftFree : 0));
    }
    try {
      if (!model_.is_cheap_to_save() || !try_with_optimized_graph(entry)) pack(entry, nullptr);
    } catch (...) {
      if (!PackedWeights::is_complete(*entry)) entry->discard();
      throw;
    }
    result_.dependencies.push_back(entry);
    if (result_.report.cache_written_bytes > 0) cache_.fit_budget(0);
  }

  // A model that loads must not fail because its optimized graph cannot be saved or read back.
  bool try_with_optimized_graph(const std::shared_ptr<CacheEntry>& entry) {
    try {
      OptimizedGraph graph(*entry, model_.bytes());
      pack(entry, &graph);
      return true;
    } catch (const Error& error) {
      if (error.code() != ErrorCode::kLoadFailed) throw;
      return false;
    }
  }

  void pack(const std::shared_ptr<CacheEntry>& entry, OptimizedGraph* graph) {
    const auto session_options = make_session_options(options_);
    std::string_view bytes = model_.bytes();
    if (graph != nullptr) {
      // That optimizer has nothing to do here, and saving would warn of it.
      keep_convolution_layout(session_options.get(), options_);
      bytes = graph->prepare(session_options.get());
    }
    PackedWeights packed(entry, options_, model_.packable_bytes(),
                         [&] { stop(session_options.get()); });
    try {
      const PackingScope scope(packed, options_.cancellation.get());
      create_session(session_options.get(), WeightsMode::kCached, bytes);
    } catch (const Error&) {
      packed.rethrow_failure();
      throw;
    }
    std::set<std::string> files = packed.finish();
    const std::uint64_t graph_bytes = graph != nullptr ? graph->keep() : 0;
    if (graph != nullptr) files.insert(graph->file_name());
    entry->keep_only(files);
    result_.report.cached_bytes = packed.cached_bytes();
    result_.report.cache_written_bytes = packed.written_bytes() + graph_bytes;
  }

  static void stop(OrtSessionOptions* session_options) {
    ignore(ort().SessionOptionsSetLoadCancellationFlag(session_options, true));
  }

  void create_session(OrtSessionOptions* session_options, WeightsMode weights,
                      std::string_view bytes) {
    apply_weights_mode(session_options, weights, options_);
    if (weights == WeightsMode::kMapped && model_.tensor_count() > kMostTensorsToPlan) {
      check(ort().DisableMemPattern(session_options));
    }
    model_.configure(session_options);
    const Cancellation::Watch watch(options_.cancellation.get(), [=] { stop(session_options); });
    OrtSession* session = nullptr;
    check(ort().CreateSessionFromArray(runtime().environment, bytes.data(), bytes.size(),
                                       session_options, &session),
          ErrorCode::kLoadFailed);
    result_.session.reset(session);
    result_.report.weights = weights;
  }

  const Signature& signature_;
  const LoadOptions& options_;
  Cache cache_;
  LoadedModel& result_;
  std::vector<std::string>& notes_;
  PreparedModel model_;
  bool was_inlined_ = false;
};

}  // namespace

LoadedModel load_model(Source source, const Signature& signature, const LoadOptions& options) {
  const auto start = std::chrono::steady_clock::now();
  Cancellation::check(options.cancellation.get());
  LoadedModel result;
  result.report.runtime_version = runtime().version;
  Loader(std::move(source), signature, options, result).load();
  result.report.load_milliseconds =
      std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
  return result;
}

}  // namespace sdkgen_core

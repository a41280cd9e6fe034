#include "provider_load.h"

#include <algorithm>
#include <utility>

#include "../base/content_hash.h"
#include "../base/text.h"
#include "../runtime/providers.h"
#include "session_maker.h"

namespace sdkgen_core {
namespace {

class ProviderLoad {
 public:
  explicit ProviderLoad(LoadJob& job)
      : job_(job), options_(job.options), notes_(job.report.notes), maker_(job.model, options_) {}

  std::optional<LoadedModel> load() {
    append_providers();
    if (appended_.empty()) return std::nullopt;
    if (options_.provider_policy == ProviderPolicy::kRequireWholeGraph) {
      set_config(maker_.session_options(), "session.disable_cpu_ep_fallback", "1");
    }
    try {
      const auto turn = wait_for_turn(appended_);
      make_session();
    } catch (const Error& error) {
      // The model is to blame if the CPU refuses it too.
      if (error.code() == ErrorCode::kLoadFailed && !loads_on_cpu()) throw;
      std::vector<std::string> names;
      names.reserve(appended_.size());
      for (const Provider& provider : appended_) names.push_back(provider.name);
      give_up_on(join(names, " and "), error);
      return std::nullopt;
    }
    job_.check(maker_.session());
    job_.report.providers = providers_in_use(maker_.session(), appended_, notes_);
    LoadedModel model = maker_.finish(job_.report);
    model.dependencies.push_back(compiled_model_);
    return model;
  }

 private:
  void append_providers() {
    for (Provider provider : options_.providers) {
      if (provider.name == kCpuProvider) break;
      try {
        const ProviderNeeds own = prepare_provider(provider, options_);
        if (provider.name == kCoreMlProvider) keep_compiled_model(provider);
        append_provider(maker_.session_options(), provider);
        needs_.inline_weights |= own.inline_weights;
        needs_.packing |= own.packing;
        appended_.push_back(std::move(provider));
      } catch (const Error& error) {
        if (error.code() != ErrorCode::kProviderUnavailable) throw;
        give_up_on(provider.name, error);
      }
    }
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

  void make_session() {
    auto whole = needs_.inline_weights ? job_.model->with_weights_inline() : std::nullopt;
    if (whole) {
      // Core ML keys its cache by the model's path or by this, and bytes have no path.
      *whole += Skeleton::metadata_field("COREML_CACHE_KEY", ContentHash::of(job_.cache_key()));
    }
    const bool on_heap = whole || needs_.packing || options_.weights == WeightsMode::kHeap;
    maker_.watch_mappings();
    maker_.make(on_heap ? WeightsMode::kHeap : WeightsMode::kMapped,
                whole ? std::string_view(*whole) : std::string_view());
    if (whole) {
      notes_.emplace_back("The weights were read into memory: the provider takes no mapped ones.");
    } else if (needs_.packing && options_.weights != WeightsMode::kHeap) {
      notes_.emplace_back("The weights are packed on the heap: the provider may need them packed.");
    } else if (!on_heap && options_.weights != WeightsMode::kMapped) {
      notes_.emplace_back("The weights are mapped: only the CPU provider's can be cached.");
    }
  }

  bool loads_on_cpu() const {
    try {
      SessionMaker(job_.model, options_).make(WeightsMode::kMapped);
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
    if (stays_off_disk(options_)) return;
    try {
      const Origin origin = job_.origin();
      const auto entry = job_.cache.entry("coreml", origin, job_.cache_key());
      const bool is_new = entry->names().empty();
      // The folder is Core ML's alone, so it gets no record of the model's path.
      if (is_new) job_.cache.prepare(*entry, {origin.place, origin.version, ""});
      if (!job_.cache.try_to_fit(*entry, is_new ? job_.model->sizes().packable : 0)) {
        throw Error(ErrorCode::kCacheUnavailable, "It does not fit the cache budget of " +
                                                      format_bytes(options_.cache_budget) +
                                                      ". Raise it in the load options.");
      }
      provider.options.emplace_back(kFolderOption, entry->path());
      compiled_model_ = entry;
    } catch (const Error& error) {
      notes_.push_back(std::string("Core ML's compiled model is not kept. ") + error.what());
    }
  }

  LoadJob& job_;
  const LoadOptions& options_;
  std::vector<std::string>& notes_;
  std::shared_ptr<CacheEntry> compiled_model_;
  SessionMaker maker_;
  std::vector<Provider> appended_;
  ProviderNeeds needs_;
};

}  // namespace

std::optional<LoadedModel> load_with_providers(LoadJob& job) {
  if (job.options.providers.empty()) return std::nullopt;
  return ProviderLoad(job).load();
}

}  // namespace sdkgen_core

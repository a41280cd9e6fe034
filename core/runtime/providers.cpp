#include "providers.h"

#include <algorithm>
#include <map>
#include <mutex>

#include "../base/text.h"
#include "session_options.h"

namespace sdkgen_core {
namespace {

constexpr ErrorCode kUnavailable = ErrorCode::kProviderUnavailable;

std::optional<std::string> take_option(Entries& options, const char* key) {
  const auto found = std::find_if(options.begin(), options.end(),
                                  [&](const auto& entry) { return entry.first == key; });
  if (found == options.end()) return std::nullopt;
  std::string value = found->second;
  options.erase(found);
  return value;
}

// Options as the two parallel arrays that the C API takes.
struct OptionArrays {
  explicit OptionArrays(const Entries& entries) {
    for (const auto& [key, value] : entries) {
      keys.push_back(key.c_str());
      values.push_back(value.c_str());
    }
  }
  std::vector<const char*> keys;
  std::vector<const char*> values;
};

template <typename Settings, typename Update, typename Append, typename Release>
void append_with_settings(OrtSessionOptions* options, const Provider& provider,
                          OrtStatus*(ORT_API_CALL* make)(Settings**) noexcept, Update update,
                          Append append, Release release) {
  const OptionArrays arrays(provider.options);
  Settings* settings = nullptr;
  check(make(&settings), kUnavailable);
  const std::unique_ptr<Settings, Release> owned(settings, release);
  check(update(settings, arrays.keys.data(), arrays.values.data(), arrays.keys.size()),
        kUnavailable);
  check(append(options, settings), kUnavailable);
}

void append_nnapi(OrtSessionOptions* options, const Provider& provider) {
  // The bits of NNAPIFlags, whose header exists on Android alone.
  const std::map<std::string, std::uint32_t> flags{
      {"use_fp16", 1}, {"use_nchw", 2}, {"cpu_disabled", 4}, {"cpu_only", 8}};
  std::uint32_t chosen = 0;
  for (const auto& [key, value] : provider.options) {
    const auto flag = flags.find(key);
    if (flag == flags.end()) {
      throw Error(ErrorCode::kInvalidArgument,
                  "NNAPI has no option " + in_quotes(key) +
                      ". It has use_fp16, use_nchw, cpu_disabled and cpu_only.");
    }
    if (value == "1" || value == "true") chosen |= flag->second;
  }
  void* append = runtime_symbol("OrtSessionOptionsAppendExecutionProvider_Nnapi");
  if (append == nullptr) throw Error(kUnavailable, "This build of ONNX Runtime has no NNAPI.");
  using Append = OrtStatus* (*)(OrtSessionOptions*, std::uint32_t);
  check(reinterpret_cast<Append>(append)(options, chosen), kUnavailable);
}

std::vector<const OrtEpDevice*> devices_of(const std::string& provider) {
  const OrtEpDevice* const* devices = nullptr;
  const auto count = query<std::size_t>(ort().GetEpDevices, runtime().environment, &devices);
  std::vector<const OrtEpDevice*> own;
  std::copy_if(devices, devices + count, std::back_inserter(own), [&](const OrtEpDevice* device) {
    return provider == ort().EpDevice_EpName(device);
  });
  return own;
}

bool is_of_kind(const OrtEpDevice* device, const std::string& kind) {
  const OrtHardwareDeviceType type = ort().HardwareDevice_Type(ort().EpDevice_Device(device));
  return kind.empty() || (kind == "cpu" && type == OrtHardwareDeviceType_CPU) ||
         (kind == "gpu" && type == OrtHardwareDeviceType_GPU) ||
         (kind == "npu" && type == OrtHardwareDeviceType_NPU);
}

void append_plugin(OrtSessionOptions* options, const Provider& provider) {
  static auto* const registering = new std::mutex;
  const std::scoped_lock lock(*registering);
  if (devices_of(provider.name).empty()) {
    check(ort().RegisterExecutionProviderLibrary(runtime().environment, provider.name.c_str(),
                                                 provider.library.c_str()),
          kUnavailable);
  }
  Entries entries = provider.options;
  const std::string kind = take_option(entries, "hardware").value_or("");
  const OptionArrays arrays(entries);
  for (const OrtEpDevice* device : devices_of(provider.name)) {
    if (!is_of_kind(device, kind)) continue;
    check(ort().SessionOptionsAppendExecutionProvider_V2(options, runtime().environment, &device, 1,
                                                         arrays.keys.data(), arrays.values.data(),
                                                         arrays.keys.size()),
          kUnavailable);
    return;
  }
  throw Error(kUnavailable, in_quotes(provider.library) + " offers no such device by that name.");
}

// Empty where ONNX Runtime does not say.
std::map<std::string, std::size_t> node_counts([[maybe_unused]] const OrtSession* session) {
  std::map<std::string, std::size_t> counts;
#if ORT_API_VERSION >= 24
  if (runtime().minor_version < 24) return counts;
  const OrtEpAssignedSubgraph* const* parts = nullptr;
  std::size_t part_count = 0;
  ignore(ort().Session_GetEpGraphAssignmentInfo(session, &parts, &part_count));
  for (std::size_t i = 0; i < part_count; ++i) {
    const OrtEpAssignedNode* const* nodes = nullptr;
    counts[query<const char*>(ort().EpAssignedSubgraph_GetEpName, parts[i])] +=
        query<std::size_t>(ort().EpAssignedSubgraph_GetNodes, parts[i], &nodes);
  }
#endif
  return counts;
}

ProviderTraits traits_of(const std::string& name) {
  for (const ProviderTraits& known : kKnownProviders) {
    if (name == known.name || (known.short_name != nullptr && name == known.short_name)) {
      return known;
    }
  }
  return {};
}

}  // namespace

ProviderNeeds prepare_provider(Provider& provider, const LoadOptions& options) {
  const ProviderTraits traits = traits_of(provider.name);
  const bool is_plugin = !provider.library.empty();
  if (traits.name != nullptr && !is_plugin) provider.name = traits.name;
  const Entries::value_type packing_off{kDisablePackingKey, "1"};
  if (traits.packing == Packing::kNeeded &&
      std::count(options.config.begin(), options.config.end(), packing_off) > 0) {
    throw Error(kUnavailable, "It cannot run without packed weights. Remove " +
                                  std::string(kDisablePackingKey) + " from the options' config.");
  }
  const auto chosen = take_option(provider.options, "inline_weights");
  return {chosen ? *chosen == "1" : traits.inlines_weights,
          is_plugin || traits.packing != Packing::kUnused};
}

void append_provider(OrtSessionOptions* options, const Provider& provider) {
  const OrtApi& api = ort();
  const OptionArrays arrays(provider.options);
  if (!provider.library.empty()) {
    append_plugin(options, provider);
  } else if (provider.name == kNnapiProvider) {
    append_nnapi(options, provider);
  } else if (provider.name == kCudaProvider) {
    append_with_settings(
        options, provider, api.CreateCUDAProviderOptions, api.UpdateCUDAProviderOptions,
        api.SessionOptionsAppendExecutionProvider_CUDA_V2, api.ReleaseCUDAProviderOptions);
  } else if (provider.name == kTensorRtProvider) {
    append_with_settings(
        options, provider, api.CreateTensorRTProviderOptions, api.UpdateTensorRTProviderOptions,
        api.SessionOptionsAppendExecutionProvider_TensorRT_V2, api.ReleaseTensorRTProviderOptions);
  } else if (provider.name == kDnnlProvider) {
    append_with_settings(
        options, provider, api.CreateDnnlProviderOptions, api.UpdateDnnlProviderOptions,
        api.SessionOptionsAppendExecutionProvider_Dnnl, api.ReleaseDnnlProviderOptions);
  } else {
    check(api.SessionOptionsAppendExecutionProvider(options, provider.name.c_str(),
                                                    arrays.keys.data(), arrays.values.data(),
                                                    arrays.keys.size()),
          kUnavailable);
  }
  set_config(options, "session.record_ep_graph_assignment_info", "1");
}

std::unique_lock<std::mutex> wait_for_turn(const std::vector<Provider>& appended) {
  // Two first sessions of XNNPACK race for its allocator, and leave it dangling:
  // microsoft/onnxruntime#32461.
  static auto* const creating = new std::mutex;
  const auto races = [](const Provider& provider) { return provider.name == kXnnpackProvider; };
  if (std::none_of(appended.begin(), appended.end(), races)) return {};
  return std::unique_lock(*creating);
}

std::vector<std::string> providers_in_use(const OrtSession* session,
                                          const std::vector<Provider>& appended,
                                          std::vector<std::string>& notes) {
  if (appended.empty()) return {kCpuProvider};
  std::map<std::string, std::size_t> counts = node_counts(session);
  const bool is_known = !counts.empty();
  if (!is_known) {
    notes.emplace_back("This ONNX Runtime does not say which provider took which nodes.");
  }
  std::vector<std::string> used;
  for (const Provider& provider : appended) {
    if (!is_known || counts[provider.name] > 0) {
      used.push_back(provider.name);
    } else {
      notes.push_back(provider.name + " took no node of this model.");
    }
  }
  const std::size_t on_cpu = counts[kCpuProvider];
  if (on_cpu > 0) notes.push_back("Nodes left to the CPU: " + std::to_string(on_cpu) + ".");
  if (!is_known || on_cpu > 0) used.emplace_back(kCpuProvider);
  return used;
}

}  // namespace sdkgen_core

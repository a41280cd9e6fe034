#include "load_job.h"

#include <sys/utsname.h>
#if defined(__x86_64__) || defined(__i386__)
#include <cpuid.h>
#elif defined(__APPLE__)
#include <sys/sysctl.h>
#else
#include <sys/auxv.h>
#endif

#include <utility>
#include <vector>

#include "../base/text.h"

namespace sdkgen_core {
namespace {

// The features by which ONNX Runtime picks its kernels, and with them the weights' layout.
std::string cpu_identity() {
  utsname system{};
  ::uname(&system);
  std::string identity = system.machine;
  const auto add = [&](std::uint64_t features) { identity += " " + std::to_string(features); };
#if defined(__x86_64__) || defined(__i386__)
  for (const auto& [leaf, part] : {std::pair(1U, 0U), std::pair(7U, 0U), std::pair(7U, 1U)}) {
    unsigned a = 0;
    unsigned b = 0;
    unsigned c = 0;
    unsigned d = 0;
    __get_cpuid_count(leaf, part, &a, &b, &c, &d);
    // In the first leaf, the second register says which core has answered.
    for (const unsigned features : {a, leaf == 1 ? 0 : b, c, d}) add(features);
  }
#elif defined(__APPLE__)
  std::uint32_t family = 0;
  std::size_t size = sizeof family;
  ::sysctlbyname("hw.cpufamily", &family, &size, nullptr, 0);
  add(family);
#else
  add(::getauxval(AT_HWCAP));
  add(::getauxval(AT_HWCAP2));
#endif
  return identity;
}

}  // namespace

LoadJob::LoadJob(Source source, Signature expected, LoadOptions chosen)
    : signature(std::move(expected)),
      options(std::move(chosen)),
      cache(options.cache_folder, options.cache_budget, signature.model_name()),
      model(std::make_shared<PreparedModel>(
          std::move(source), LoadContext{options, cache, report, signature.model_name()})) {
  report.source = model->label();
  report.runtime_version = runtime().version;
}

// An app has one ONNX Runtime, so what an earlier one made is as useless as a replaced model's.
Origin LoadJob::origin() const {
  Origin result = model->origin();
  result.version += "\n" + runtime().version;
  return result;
}

void LoadJob::check(const OrtSession* session) const {
  signature.require_match(session, model->label());
  model->require_unchanged();
}

std::string LoadJob::cache_key() const {
  std::vector<std::string> parts{
      origin().version, ort().GetBuildInfoString(),
      cpu_identity(),   model->layout(),
      signature.text(), std::to_string(static_cast<int>(options.optimization))};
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
  // The optimizer may run a custom operator on constants. A library's folder may move.
  for (const std::string& library : options.custom_op_libraries) {
    const auto status = status_of(library);
    parts.push_back(status ? status->stamp() : library);
  }
  parts.insert(parts.end(), options.custom_op_functions.begin(), options.custom_op_functions.end());
  return join(parts, "\n");
}

}  // namespace sdkgen_core

#include "table_file.h"

#include <string>

#include "../../base/text.h"

namespace sdkgen_core {

std::shared_ptr<ModelFile> open_table(LoadJob& job, const OpenByName& open_by_name) {
  const std::string& name = job.signature.tokenizer_table();
  if (name.empty()) return nullptr;
  const LoadContext context{job.options, job.cache, job.report, job.signature.model_name()};
  const auto open = [&](const std::string& file) {
    return job.model->open_further_file(file, open_by_name, context);
  };
  // Exporters call every model model.onnx, so an app may rename one, and its table with it.
  const std::string& path = job.model->given_path();
  const std::string own_name = path.substr(path.rfind('/') + 1) + ".tokenizer";
  std::string cause = ".";
  // The route is the model's, however its table arrives.
  const Route route = job.report.route;
  try {
    auto table = path.empty() ? nullptr : open(own_name);
    if (!table) table = open(name);
    job.report.route = route;
    if (table) return table;
  } catch (const Error& error) {
    if (error.code() != ErrorCode::kFileNotFound) throw;
    cause = std::string(": ") + error.what();
  }
  throw Error(ErrorCode::kTokenizerMissing,
              "The tokenizer's table " + in_quotes(name) + " of " +
                  within_sentence(job.model->label()) + " was not found" + cause +
                  " `sdkgen generate` writes it beside the model. Ship it there too, or give it to "
                  "the source with withTokenizer.");
}

}  // namespace sdkgen_core

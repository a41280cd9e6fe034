#include "text_task.h"

#include <algorithm>
#include <utility>

#include "../base/text.h"
#include "../tasks/task_support.h"
#include "token_inputs.h"

namespace sdkgen_core {
namespace {

std::unique_ptr<const Tokenizer> open_tokenizer(ModelFile& table, const std::string& fingerprint) {
  const std::uint8_t* bytes = table.size() > 0 ? table.memory() : nullptr;
  if (bytes == nullptr && table.size() > 0) {
    throw Error(ErrorCode::kMappingFailed, "The system refused to map " +
                                               within_sentence(table.label()) + ": " +
                                               last_system_error() + ".");
  }
  table.release_descriptor();
  try {
    auto tokenizer = std::make_unique<const Tokenizer>(
        bytes, static_cast<std::size_t>(table.size()), table.label());
    if (tokenizer->fingerprint() == fingerprint) return tokenizer;
    throw Error(ErrorCode::kWrongModel,
                table.label() +
                    " is the table of another vocabulary than the SDK was generated for. Ship the "
                    "one that `sdkgen generate` wrote beside the model.");
  } catch (const Error&) {
    table.discard_copy();
    throw;
  }
}

std::size_t checked_count(std::int64_t count, const char* name) {
  if (count >= 0 && count <= INT32_MAX) return static_cast<std::size_t>(count);
  throw Error(ErrorCode::kInvalidArgument, std::string(name) + " is " + std::to_string(count) +
                                               ". Give a count of tokens, or zero for none.");
}

}  // namespace

struct TextTask::Parts {
  Parts(Session& session, const Json& description)
      : table(session.take_tokenizer_table()),
        padding{static_cast<std::int64_t>(count_in(description["pad_id"])),
                description["padding_side"].text == "left", 0},
        inputs(description, session.signature(), padding),
        generation(description["generation"]) {
    if (!table) throw Error(ErrorCode::kInternal, "The load opened no tokenizer's table.");
    tokenizer = open_tokenizer(*table, description["fingerprint"].text);
    defaults.max_tokens = count_in(description["max_tokens"]);
    defaults.truncates_left = description["truncation_side"].text == "left";
    const std::vector<Port>& outputs = session.signature().outputs();
    if (const Json& embedding = description["embedding"]; !embedding.children.empty()) {
      pooling.emplace(embedding["graph"].text);
      output = position_of(embedding["output"], outputs);
    }
    if (const Json& labels = description["classification"]; !labels.children.empty()) {
      labelling.emplace(labels);
      output = position_of(labels["output"], outputs);
    }
  }

  Encoding encode(const Text& text, const EncodeOptions& options) const {
    return tokenizer->encode(text.text, text.pair, options);
  }

  ValuePtr run(const TaskRuns& runs, const TokenBatch& batch) const {
    std::vector<ValuePtr> values = runs.empty_inputs();
    inputs.fill(batch, values);
    try {
      return runs.run(values, output);
    } catch (const Error& error) {
      if (error.code() != ErrorCode::kRunFailed) throw;
      const std::int64_t highest = *std::max_element(batch.ids.begin(), batch.ids.end());
      throw Error(
          error.code(),
          "The model failed on " + std::to_string(batch.length) + " tokens with ids up to " +
              std::to_string(highest) +
              ". Check that text.max_tokens and text.tokenizer in sdkgen.toml are this model's. " +
              error.what());
    }
  }

  // Declared first, so that it outlives the tokenizer.
  std::shared_ptr<ModelFile> table;
  std::unique_ptr<const Tokenizer> tokenizer;
  EncodeOptions defaults;
  Padding padding;
  TokenInputs inputs;
  Json generation;
  std::optional<SmallGraph> pooling;
  std::optional<Labelling> labelling;
  std::size_t output = 0;
};

TextTask::TextTask(Session& session, std::string_view description)
    : parts_(std::make_unique<const Parts>(session, parse_description(description))) {}

TextTask::~TextTask() = default;

const Tokenizer& TextTask::tokenizer() const { return *parts_->tokenizer; }

std::size_t TextTask::max_tokens() const { return parts_->defaults.max_tokens; }

const Json& TextTask::generation() const { return parts_->generation; }

TokenBatch TextTask::encode(const std::vector<Text>& texts, const TextOptions& options) const {
  EncodeOptions how = parts_->defaults;
  how.add_special_tokens = options.add_special_tokens;
  if (options.max_tokens) how.max_tokens = checked_count(*options.max_tokens, "maxTokens");
  Padding padding = parts_->padding;
  padding.least_length = checked_count(options.pad_to, "padTo");
  std::vector<Encoding> rows;
  rows.reserve(texts.size());
  for (const Text& text : texts) rows.push_back(parts_->encode(text, how));
  return pad(rows, padding);
}

std::vector<std::vector<float>> TextTask::embed(Reservation& model,
                                                const std::vector<std::string>& texts,
                                                const RunOptions* options) const {
  const TaskRuns runs(model, options);
  const std::optional<SmallGraph>& pooling = parts_->pooling;
  if (!pooling) throw Error(ErrorCode::kInvalidArgument, "The model embeds no text.");
  std::vector<Encoding> rows;
  rows.reserve(texts.size());
  for (const std::string& text : texts) {
    Cancellation::check(runs.cancellation());
    rows.push_back(tokenizer().encode(text, std::nullopt, parts_->defaults));
  }

  std::vector<std::vector<float>> embeddings(texts.size());
  for (const std::vector<std::size_t>& members : parts_->inputs.runs_of(rows)) {
    std::vector<Encoding> chosen;
    chosen.reserve(members.size());
    for (const std::size_t row : members) chosen.push_back(std::move(rows[row]));
    const TokenBatch batch = parts_->inputs.batch_of(std::move(chosen));
    const ValuePtr pooled =
        pooling->run({parts_->run(runs, batch), tensor_of(batch.mask, batch, ElementType::kInt64)});
    if (pooled->shape().at(0) != static_cast<std::int64_t>(batch.rows)) {
      throw Error(ErrorCode::kRunFailed, "The model gave embeddings of the shape " +
                                             format_shape(pooled->shape()) + " for " +
                                             std::to_string(batch.rows) +
                                             " texts. Check embedding.output in sdkgen.toml.");
    }
    const std::size_t size = pooled->count() / batch.rows;
    const auto* numbers = reinterpret_cast<const float*>(pooled->bytes());
    for (const std::size_t row : members) {
      embeddings[row].assign(numbers, numbers + size);
      numbers += size;
    }
  }
  return embeddings;
}

std::vector<Label> TextTask::classify(Reservation& model, const Text& text, std::int64_t count,
                                      const RunOptions* options) const {
  const TaskRuns runs(model, options);
  const std::optional<Labelling>& labelling = parts_->labelling;
  if (!labelling) throw Error(ErrorCode::kInvalidArgument, "The model classifies no text.");
  Labelling::check_count(count);
  const Encoding row = parts_->encode(text, parts_->defaults);
  if (row.ids.empty()) {
    throw Error(ErrorCode::kInvalidArgument,
                "The text has no tokens, and the model needs at least one.");
  }
  return labelling->best(parts_->run(runs, parts_->inputs.batch_of({row})), count);
}

}  // namespace sdkgen_core

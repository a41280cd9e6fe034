#include "splitter.h"

#include <algorithm>

namespace sdkgen_core {
namespace {

// Each is a level of recursion.
constexpr std::uint32_t kMostStages = 64;
constexpr unsigned kBetween = 0;
constexpr unsigned kMatch = 1;

}  // namespace

class Splitter::Run {
 public:
  Run(const Splitter& splitter, std::size_t limit, Buffers& buffers, const Take& take)
      : splitter_(splitter), limit_(limit), buffers_(buffers), take_(take) {}

  void pass_on(std::string_view text, bool is_first, std::size_t level) {
    if (text.empty()) return;
    if (level == splitter_.stages_.size()) {
      take_(text);
    } else if (const auto* rewriter = std::get_if<Rewriter>(&splitter_.stages_[level])) {
      const std::string_view result = rewriter->apply({text, is_first, limit_}, buffers_[level]);
      // Stages that cut and lengthen by turns could otherwise multiply the words without end.
      growth_ += result.size() - std::min(result.size(), text.size());
      check_growth(growth_, limit_);
      pass_on(result, is_first, level + 1);
    } else {
      cut(*std::get_if<Cut>(&splitter_.stages_[level]), text, is_first, level + 1);
    }
  }

 private:
  void cut(const Cut& rule, std::string_view text, bool is_first, std::size_t next_level) {
    std::size_t start = 0;
    std::size_t end = 0;
    unsigned last_kind = kBetween;
    const auto finish_word = [&] {
      if (((rule.removed >> last_kind) & 1U) != 0) return;
      pass_on({text.data() + start, end - start}, is_first && start == 0, next_level);
    };
    const auto add_part = [&](std::size_t part_end, unsigned kind) {
      if (part_end == end) return;
      if (((rule.joined >> ((2 * last_kind) + kind)) & 1U) == 0) {
        finish_word();
        start = end;
      }
      end = part_end;
      last_kind = kind;
    };
    for (Matches matches(rule.pattern, text); matches.next();) {
      add_part(matches.start(), kBetween);
      add_part(matches.end(), kMatch);
    }
    add_part(text.size(), kBetween);
    finish_word();
  }

  const Splitter& splitter_;
  std::size_t limit_;
  Buffers& buffers_;
  const Take& take_;
  std::size_t growth_ = 0;
};

Splitter::Splitter(TableFields& fields) {
  const std::uint32_t count = fields.number();
  if (count > kMostStages) throw_inconsistent_table();
  for (std::uint32_t i = 0; i < count; ++i) {
    if (fields.flag()) {
      stages_.emplace_back(Rewriter(fields));
    } else {
      stages_.emplace_back(Cut{Pattern(fields), fields.number(), fields.number()});
    }
  }
}

void Splitter::split(const RewriteStep::Input& input, Buffers& buffers, const Take& take) const {
  Run(*this, input.limit, buffers, take).pass_on(input.text, input.is_first, 0);
}

}  // namespace sdkgen_core

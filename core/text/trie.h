#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "table_fields.h"

namespace sdkgen_core {

// Maps strings to ids. A node's child for a byte is in the slot at the node's base plus that byte.
class Trie {
 public:
  struct Node {
    // The base, and in the lowest 8 bits the byte that leads here.
    std::uint32_t link;
    std::uint32_t id;
  };
  struct Match {
    std::size_t size = 0;
    std::uint32_t id = kNoId;
  };

  explicit Trie(TableFields& fields) : slots_(fields.bytes()), root_(slots_[0]) {}

  Node root() const { return root_; }
  bool is_empty() const { return slots_.size() == 1; }

  // Leaves `node` as it is if it has no such child.
  bool descend(Node& node, char byte) const {
    const auto label = static_cast<std::uint8_t>(byte);
    const std::size_t slot = (node.link >> 8U) + label;
    if (slot >= slots_.size()) return false;
    const Node child = slots_[slot];
    if ((child.link & 0xFFU) != label) return false;
    node = child;
    return true;
  }

  bool descend(Node& node, std::string_view bytes) const {
    for (const char byte : bytes) {
      if (!descend(node, byte)) return false;
    }
    return true;
  }

  std::uint32_t find(std::string_view key) const {
    Node node = root_;
    return descend(node, key) ? node.id : kNoId;
  }

  // The longest start of `text`, and not an empty one, that leads from `node` to an id.
  Match longest(Node node, std::string_view text) const {
    Match match;
    for (std::size_t at = 0; at < text.size() && descend(node, text[at]); ++at) {
      if (node.id != kNoId) match = {at + 1, node.id};
    }
    return match;
  }

 private:
  TableArray<Node> slots_;
  Node root_;
};

}  // namespace sdkgen_core

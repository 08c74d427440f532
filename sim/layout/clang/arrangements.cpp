#include "sim/layout/clang/arrangements.hpp"

#include <algorithm>
#include <deque>
#include <numeric>
#include <set>

#include "sim/layout/clang/declaration.hpp"
#include "sim/layout/clang/least_order.hpp"
#include "sim/layout/clang/probes.hpp"

namespace bytelane {
namespace {

using Order = std::vector<std::size_t>;

/// Finds one record's arrangements in two rounds of probes.
class Arranger {
 public:
  Arranger(const Header& header, bool is_cpp, CXCursor cursor, std::vector<Record>& records,
           RecordIndex index)
      : header_(header),
        is_cpp_(is_cpp),
        cursor_(cursor),
        records_(records),
        index_(index),
        declaration_(cursor, record().name, is_cpp),
        declared_order_(record().members.size()),
        no_pack_(header.pack == 0 ? 0 : kLoosestPack) {
    std::iota(declared_order_.begin(), declared_order_.end(), 0);
  }

  void pack_and_measure(Probes& probes) {
    // The attribute would undo what a pragma has done to the structs inside.
    const bool by_pragma =
        is_msvc(header_.abi) || (record().is_packed() && !has_child(cursor_, CXCursor_PackedAttr));
    probes.add(cursor_, declaration_.keyword + (by_pragma ? "" : "__attribute__((packed)) "),
               declaration_.body(declared_order_), by_pragma ? 1 : 0,
               [this](RecordIndex packed) { keep(Arrangement::packed, packed); });

    const std::vector<CXCursor> fields = fields_of(cursor_);
    for (const std::size_t i : declared_order_) {
      const Member& member = record().members[i];
      if (!member.bit_width || i == 0 || !record().members[i - 1].bit_width) {
        blocks_.push_back({member.size, member.natural_align, {}});
      }
      blocks_.back().members.push_back(i);
      if (member.bit_width) joined_runs_.members.push_back(i);
    }
    for (Block& block : blocks_) {
      if (is_run(block) || has_child(fields[block.members.front()], CXCursor_AlignedAttr))
        measure(block, probes);
    }
    if (!joined_runs_.members.empty()) measure(joined_runs_, probes);
  }

  void reorder(Probes& probes) {
    if (record().is_union() && !record().is_packed()) return;
    std::optional<std::size_t> last;
    if (!blocks_.empty() && is_open_ended(record().members.back())) {
      last = declared_order_.back();
      blocks_.pop_back();
    }
    std::set<Order> candidates{least_order(blocks_)};
    if (std::erase_if(blocks_, [&](const Block& block) { return is_run(block); }) != 0) {
      // Runs that follow each other can share a unit.
      blocks_.push_back(joined_runs_);
      candidates.insert(least_order(blocks_));
    }

    record().is_packed() ? try_order(declared_order_, probes)
                         : keep(Arrangement::reordered, index_);
    for (Order order : candidates) {
      if (last) order.push_back(*last);
      if (order != declared_order_) try_order(order, probes);
    }
  }

 private:
  [[nodiscard]] Record& record() const { return records_[index_]; }
  [[nodiscard]] bool is_run(const Block& block) const {
    return record().members[block.members.front()].bit_width.has_value();
  }

  /// A flexible array, the [0] or [1] that stands for one, or a struct that ends in one.
  [[nodiscard]] bool is_open_ended(const Member& member) const {
    if (member.type.ends_with("[1]") || (member.size == 0 && !member.bit_width)) return true;
    return member.kind == Member::Kind::record && !records_[member.record].members.empty() &&
           is_open_ended(records_[member.record].members.back());
  }

  void keep(Arrangement arrangement, RecordIndex probe) const {
    record().arranged[arrangement] = probe;
  }

  /// Only the compiler knows an attribute's value, and where a run of bit-fields ends.
  void measure(Block& block, Probes& probes) {
    const std::string body = declaration_.body(block.members);
    probes.add(cursor_, "struct ",
               is_run(block) ? body + "char bytelane_end;" : "char bytelane_start;" + body,
               no_pack_, [this, &block](RecordIndex probe) {
                 block.align = records_[probe].align;
                 if (is_run(block)) {
                   block.size = records_[probe].members.back().bit_offset / 8;
                 } else {
                   Member& member = record().members[block.members.front()];
                   member.natural_align = block.align;
                   member.has_own_align = true;
                 }
               });
  }

  void try_order(const Order& order, Probes& probes) {
    probes.add(cursor_, declaration_.keyword, declaration_.body(order), no_pack_,
               [this, order](RecordIndex probe) {
                 const std::optional<RecordIndex> best = record().arranged[Arrangement::reordered];
                 if (best && records_[*best].size <= records_[probe].size) return;
                 keep(Arrangement::reordered, probe);
                 const std::string text = declaration_.text(order, is_cpp_);
                 record().reordered_source =
                     no_pack_ == 0 ? text
                                   : "#pragma pack(push, 16)\n" + text + "#pragma pack(pop)\n";
               });
  }

  const Header& header_;
  bool is_cpp_;
  CXCursor cursor_;
  std::vector<Record>& records_;
  RecordIndex index_;
  Declaration declaration_;
  Order declared_order_;
  unsigned no_pack_;  ///< What overrides --pack.
  std::vector<Block> blocks_;
  Block joined_runs_;
};

}  // namespace

void add_arrangements(const Header& header, const Definitions& definitions, Layouts& layouts) {
  std::deque<Arranger> arrangers;
  for (std::size_t i = 0; i < layouts.listed.size(); ++i) {
    if (!layouts.records[layouts.listed[i]].flaw.empty()) continue;
    arrangers.emplace_back(header, definitions.unit.dialect.is_cpp, definitions.listed()[i],
                           layouts.records, layouts.listed[i]);
  }
  Probes probes(header, definitions.unit);
  for (Arranger& arranger : arrangers) arranger.pack_and_measure(probes);
  probes.compile(layouts.records);
  for (Arranger& arranger : arrangers) arranger.reorder(probes);
  probes.compile(layouts.records);
}

}  // namespace bytelane

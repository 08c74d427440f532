#pragma once

#include "bytelane/base/page_map.hpp"
#include "bytelane/cpu/data_path.hpp"

namespace bytelane {

/// Carries out a verdict: cuts the access into pieces, shifts and merges them, or plays a trap.
class Sequencer {
 public:
  Sequencer(const CpuConfig& cpu, PageMap& pages, const RegionMap& regions, DataPath data_path)
      : path(std::move(data_path)), cpu_(cpu), pages_(pages), regions_(regions) {}

  DataPath path;

  void perform(const Access& access, const Verdict& verdict, AccessBytes& bytes) {
    if (verdict.action == Action::aligned) {
      move_aligned(access, bytes);
    } else {
      perform_unusual(access, verdict, bytes);
    }
  }

  void move_aligned(const Access& access, AccessBytes& bytes) {
    path.begin(0, Cost::base);
    if (offset_in(access.address, lanes()) + access.size <= lanes() &&
        access.kind != AccessClass::zero_line) [[likely]] {
      move_piece(access, 0, access.size, bytes);
    } else {
      move_wide(access, bytes);
    }
  }

  /// Reads an instruction over the bus, past the data cache.
  void fetch(Address pc, unsigned size);

  /// A line is cached only if all its bytes may be, so that no byte is reached in two ways.
  [[nodiscard]] bool cached(Address address) const {
    const CacheConfig& cache = path.cache_config();
    return cache.on() &&
           regions_.kind_of(round_down(address, cache.line), cache.line) == RegionKind::normal;
  }

 private:
  void move_piece(const Access& access, unsigned position, unsigned size, AccessBytes& bytes) {
    if (path.may_skip_lanes()) [[likely]] {
      path.move_skipping_lanes(piece_of(access, position, size), &bytes[position]);
    } else {
      move_over_lanes(access, position, size, bytes);
    }
  }

  Piece piece_of(const Access& access, unsigned position, unsigned size) {
    const Address address = access.address + position;
    return {.direction = access.direction,
            .cached = cached(address),
            .claims_line =
                access.kind == AccessClass::zero_line && access.size >= path.cache_config().line,
            .size = size,
            .address = address,
            .physical = pages_.translate(address)};
  }

  void move_wide(const Access& access, AccessBytes& bytes);
  void move_over_lanes(const Access& access, unsigned position, unsigned size, AccessBytes& bytes);
  void perform_unusual(const Access& access, const Verdict& verdict, AccessBytes& bytes);
  void split(const Access& access, Address rounded_down, AccessBytes& bytes);
  void move_per_lane(const Access& access, Address rounded_down, AccessBytes& bytes);
  void move_bytewise(const Access& access, Address rounded_down, AccessBytes& bytes);
  void rotate(const Access& access, unsigned alignment, AccessBytes& bytes);
  void take_interrupt();
  void run_handler(const Access& access, const Verdict& verdict, AccessBytes& bytes);
  void move_in_frame(CpuState state, Direction direction, unsigned offset, unsigned count,
                     unsigned size);

  /// Opens an access whose base cost is that of the same access at `rounded_down`.
  void begin(const Access& access, Address rounded_down);
  void shift(CpuCycle cycles);

  [[nodiscard]] unsigned lanes() const { return path.shifter().lanes(); }

  const CpuConfig& cpu_;
  PageMap& pages_;
  const RegionMap& regions_;
};

}  // namespace bytelane

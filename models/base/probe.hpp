#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace bytelane {

/// What a group of wires carries.
struct Level {
  /// So wide that a Level has no padding, which GCC would piece together in memory.
  enum class Drive : std::uint64_t { driven, floating, fought_over };
  std::uint64_t bits = 0;
  Drive drive = Drive::driven;

  friend bool operator==(Level, Level) = default;
};

/// Hears of every change on one signal.
class Probe {
 public:
  virtual ~Probe() = default;
  virtual void changed(Level level) = 0;
};

/// A signal that a probe can be clipped to.
class Probeable {
 public:
  struct Shape {
    unsigned width = 1;
    /// For a state or a command: the name of each value.
    std::span<const std::string_view> value_names{};
  };

  explicit Probeable(Shape shape) : shape_(shape) {}
  virtual ~Probeable() = default;

  [[nodiscard]] virtual std::string_view label() const = 0;
  [[nodiscard]] virtual Level level() const = 0;
  [[nodiscard]] const Shape& shape() const { return shape_; }
  void attach(Probe* probe) { probe_ = probe; }

 protected:
  void report(Level level) const {
    if (probe_ != nullptr) probe_->changed(level);
  }

 private:
  Shape shape_;
  Probe* probe_ = nullptr;
};

/// Modules list their signals here, in nested scopes. A signal may stand in several.
class SignalCatalog {
 public:
  virtual ~SignalCatalog() = default;
  virtual void open_scope(std::string_view name) = 0;
  virtual void add(Probeable& signal) = 0;
  virtual void close_scope() = 0;

  template <typename... Signals>
  void add_all(Signals&... signals) {
    (add(signals), ...);
  }
};

}  // namespace bytelane

#pragma once

#include <string_view>

namespace bytelane {

/// A line on standard error that tells how far long work has come, if that is a terminal. The line
/// goes when the object does.
class Progress {
 public:
  Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { clear(); }

  /// After the first half second, a few times in each.
  static bool is_due();
  static void show(std::string_view text);
  /// How much of its input the work has read, from 0 to 1.
  static void set_share(double share);
  /// Before other text goes to the terminal. Nothing is shown while that stands in mid-line.
  static void make_way_for(std::string_view text);
  /// For a process whose parent does the telling.
  static void silence();

 private:
  static void clear();
};

}  // namespace bytelane

#pragma once

#include <array>
#include <cstdint>
#include <string>

namespace bytelane {

// These fills carry dark text, stand out on light and dark paper, and differ to the colour-blind.
inline constexpr std::string_view kBlue = "#6cb8ec";
inline constexpr std::string_view kOrange = "#f2b13c";
inline constexpr std::string_view kGreen = "#4fc3a1";
inline constexpr std::string_view kRed = "#ee8455";
inline constexpr std::string_view kPurple = "#d99cc3";
inline constexpr std::string_view kYellow = "#ebe065";
inline constexpr std::string_view kGrey = "#b4bcc6";
inline constexpr std::array kFills{kBlue, kOrange, kGreen, kPurple, kYellow, kRed};

struct Point {
  double x = 0;
  double y = 0;
};

struct Box {
  double x = 0;
  double y = 0;
  double width = 0;
  double height = 0;

  [[nodiscard]] Point middle() const { return {x + width / 2, y + height / 2}; }
};

struct TextStyle {
  enum Anchor : std::uint8_t { start, middle, end };

  Anchor anchor = start;
  double size = 14;
  bool is_code = false;
  bool is_bold = false;
  bool is_on_fill = false;

  /// An upper bound on the width of the text in the usual fonts.
  [[nodiscard]] double width_of(std::string_view text) const;
};

/// A picture that works in a page, whose text colour it takes, and as a file of its own.
class Svg {
 public:
  /// A rectangle with no `fill` is drawn as an outline.
  void rect(Box box, std::string_view fill = "", double opacity = 1);
  /// A path has the text's colour, unless another is given.
  void path(std::string_view commands, double thickness = 1.5, double opacity = 1,
            std::string_view colour = "currentColor");
  void line(Point from, Point to, double thickness = 1, double opacity = 0.3);
  void arrow(Point from, Point to, std::string_view colour);
  /// `at` is halfway up the letters.
  void text(Point at, std::string_view text, TextStyle style = {});
  /// A box with text in its middle, if that fits.
  void cell(Box box, std::string_view label, std::string_view fill = "", double text_size = 14);
  /// Swatches and their names in a row that wraps at `most_width`. Returns the y below them.
  double legend(
      Point at, double most_width,
      std::initializer_list<std::pair<std::string_view, std::string_view>> fills_and_names);
  /// A band that the page's script shows during a step.
  void cursor(Box box, std::size_t step);
  void place(const Svg& part, Point at);

  double width = 0;
  double height = 0;

  /// `description` is the picture's alternative text, for screen readers.
  [[nodiscard]] std::string markup(std::string_view description) const;

 private:
  std::string shapes_;
};

}  // namespace bytelane

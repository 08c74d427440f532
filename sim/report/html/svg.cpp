#include "sim/report/html/svg.hpp"

#include <fmt/format.h>

#include <cmath>

#include "bytelane/base/names.hpp"
#include "sim/report/html/page.hpp"
#include "sim/report/text.hpp"

namespace bytelane {
namespace {

constexpr std::size_t kLongestLabel = 120;

std::string attributes_of(Box box) {
  return fmt::format(R"(x="{:.5g}" y="{:.5g}" width="{:.4g}" height="{:.4g}")", box.x, box.y,
                     box.width, box.height);
}

std::string opacity_of(double opacity) {
  return opacity < 1 ? fmt::format(R"( opacity="{:.2g}")", opacity) : "";
}

}  // namespace

double TextStyle::width_of(std::string_view text) const {
  return static_cast<double>(bytelane::width_of(text)) * size * (is_bold ? 0.66 : 0.61);
}

void Svg::rect(Box box, std::string_view fill, double opacity) {
  shapes_ +=
      fill.empty()
          ? fmt::format(R"(<rect {} fill="none" stroke="currentColor" opacity="0.4"/>)",
                        attributes_of(box))
          : fmt::format(R"(<rect {} fill="{}"{}/>)", attributes_of(box), fill, opacity_of(opacity));
}

void Svg::path(std::string_view commands, double thickness, double opacity,
               std::string_view colour) {
  shapes_ += fmt::format(R"(<path d="{}" fill="none" stroke="{}" stroke-width="{}"{}/>)", commands,
                         colour, thickness, opacity_of(opacity));
}

void Svg::line(Point from, Point to, double thickness, double opacity) {
  path(fmt::format("M{:.5g} {:.5g}L{:.5g} {:.5g}", from.x, from.y, to.x, to.y), thickness, opacity);
}

void Svg::arrow(Point from, Point to, std::string_view colour) {
  const double back = to.y > from.y ? -8 : 8;
  const double bend = (from.y + to.y + back) / 2;
  path(fmt::format("M{0:.5g} {1:.5g}C{0:.5g} {2:.5g} {3:.5g} {2:.5g} {3:.5g} {4:.5g}V{5:.5g}m-5 "
                   "{6}l5 {7}l5 {6}",
                   from.x, from.y, bend, to.x, to.y + back, to.y, back, -back),
       2.5, 1, colour);
}

void Svg::text(Point at, std::string_view text, TextStyle style) {
  if (text.empty()) return;
  shapes_ +=
      fmt::format(R"(<text x="{:.5g}" y="{:.5g}"{}{}{}{}{}>{}</text>)", at.x,
                  at.y + std::round(0.35 * style.size),
                  name_list("", R"( text-anchor="middle")", R"( text-anchor="end")")[style.anchor],
                  style.size == 14 ? "" : fmt::format(R"( font-size="{}")", style.size),
                  style.is_code ? R"( font-family="monospace")" : "",
                  style.is_bold ? R"( font-weight="bold")" : "",
                  style.is_on_fill ? R"( fill="#111")" : "", escaped(text, kLongestLabel));
}

void Svg::cell(Box box, std::string_view label, std::string_view fill, double text_size) {
  rect(box, fill);
  const TextStyle style{TextStyle::middle, text_size, true, false, !fill.empty()};
  if (style.width_of(label) <= box.width - 2) text(box.middle(), label, style);
}

double Svg::legend(
    Point at, double most_width,
    std::initializer_list<std::pair<std::string_view, std::string_view>> fills_and_names) {
  const double left = at.x;
  for (const auto& [fill, name] : fills_and_names) {
    const double own = 30 + TextStyle{}.width_of(name) * 0.92;
    if (at.x > left && at.x + own > left + most_width) at = {left, at.y + 22};
    rect({at.x, at.y - 7, 14, 14}, fill);
    text({at.x + 19, at.y}, name);
    at.x += own;
  }
  return at.y + 16;
}

void Svg::cursor(Box box, std::size_t step) {
  shapes_ += fmt::format(
      R"(<rect class="cursor" data-step="{}" display="none" {} fill="{}" opacity="0.25"/>)", step,
      attributes_of(box), kYellow);
}

void Svg::place(const Svg& part, Point at) {
  shapes_ += fmt::format(R"svg(<g transform="translate({:.5g} {:.5g})">{}</g>)svg", at.x, at.y,
                         part.shapes_);
  width = std::max(width, at.x + part.width);
  height = std::max(height, at.y + part.height);
}

std::string Svg::markup(std::string_view description) const {
  constexpr double kMargin = 8;
  const Box all{-kMargin, -kMargin, std::ceil(width) + 2 * kMargin,
                std::ceil(height) + 2 * kMargin};
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="{0} {1} {2} {3}" width="{2}" height="{3}" role="img" aria-label="{4}" )"
      R"(font-family="sans-serif" font-size="14" fill="currentColor"><rect class="paper" {5} fill="#fff"/>{6}</svg>)"
      "\n",
      all.x, all.y, all.width, all.height, escaped(description, 3 * kLongestLabel),
      attributes_of(all), shapes_);
}

}  // namespace bytelane

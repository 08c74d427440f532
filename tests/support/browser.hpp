#pragma once

#include <cstdio>
#include <string>
#include <vector>

namespace bytelane::test {

/// One page in headless Chromium, driven over the DevTools pipe.
class Browser {
 public:
  /// `folder` is an empty folder for the browser's profile.
  Browser(const std::string& page, const std::string& folder);
  Browser(const Browser&) = delete;
  Browser& operator=(const Browser&) = delete;
  ~Browser();

  /// The value of a JavaScript expression, as text.
  std::string evaluate(const std::string& expression);
  /// Sends a real key press to the element that has the focus.
  void press(const std::string& key);
  void set_width(int pixels);

  /// Console messages, exceptions, and requests for anything but the page.
  std::vector<std::string> complaints;

 private:
  /// Calls a DevTools method, whose parameters and result are JSON.
  std::string call(const std::string& method, const std::string& parameters);

  std::string page_;
  int process_ = 0;
  std::FILE* to_ = nullptr;
  std::FILE* from_ = nullptr;
  std::string session_;
  int calls_ = 0;
};

}  // namespace bytelane::test

#include "tests/support/browser.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <nlohmann/json.hpp>

namespace bytelane::test {

using nlohmann::json;

Browser::Browser(const std::string& page, const std::string& folder) : page_("file://" + page) {
  std::array<int, 2> down{};
  std::array<int, 2> up{};
  if (pipe2(down.data(), O_CLOEXEC) != 0 || pipe2(up.data(), O_CLOEXEC) != 0)
    throw std::runtime_error("no pipe");
  // Chromium does not start as root with its sandbox on.
  const std::string command =
      "exec chromium --headless --remote-debugging-pipe --disable-gpu --disable-quic "
      "--no-first-run --disable-background-networking --disable-component-update --disable-sync "
      "--user-data-dir='" +
      folder + (geteuid() == 0 ? "' --no-sandbox" : "'") + " about:blank >/dev/null 2>&1";
  process_ = fork();
  if (process_ == 0) {
    const int reads = fcntl(down[0], F_DUPFD_CLOEXEC, 10);
    const int writes = fcntl(up[1], F_DUPFD_CLOEXEC, 10);
    dup2(reads, 3);
    dup2(writes, 4);
    _exit(execlp("sh", "sh", "-c", command.c_str(), nullptr));
  }
  close(down[0]);
  close(up[1]);
  to_ = fdopen(down[1], "w");
  from_ = fdopen(up[0], "r");

  const json target = json::parse(call("Target.createTarget", R"({"url": "about:blank"})"));
  session_ = json::parse(
      call("Target.attachToTarget",
           json{{"targetId", target["targetId"]}, {"flatten", true}}.dump()))["sessionId"];
  for (const std::string domain : {"Runtime", "Log", "Network"}) call(domain + ".enable", "{}");
  call("Page.navigate", json{{"url", page_}}.dump());
  for (int tries = 0; evaluate("location.protocol + document.readyState") != "file:complete";
       ++tries) {
    if (tries == 3000) throw std::runtime_error("the page does not load");
    usleep(20'000);
  }
}

Browser::~Browser() {
  std::fclose(to_);  // Chromium ends with its pipe.
  std::fclose(from_);
  waitpid(process_, nullptr, 0);
}

std::string Browser::call(const std::string& method, const std::string& parameters) {
  json request{{"id", ++calls_}, {"method", method}, {"params", json::parse(parameters)}};
  if (!session_.empty()) request["sessionId"] = session_;
  const std::string text = request.dump();
  std::fwrite(text.c_str(), 1, text.size() + 1, to_);
  std::fflush(to_);
  for (;;) {
    std::string line;
    for (int letter = 0; (letter = std::fgetc(from_)) != 0; line += static_cast<char>(letter)) {
      if (letter == EOF) throw std::runtime_error("Chromium has ended, or is not installed");
    }
    const json message = json::parse(line);
    if (message.value("id", 0) == calls_) return message.value("result", json::object()).dump();
    const std::string event = message.value("method", "");
    const bool fetches =
        event == "Network.requestWillBeSent" && message["params"]["request"]["url"] != page_ &&
        !message["params"]["request"]["url"].get<std::string>().starts_with("data:");
    if (fetches || event == "Log.entryAdded" || event == "Runtime.exceptionThrown" ||
        event == "Runtime.consoleAPICalled")
      complaints.push_back(line);
  }
}

std::string Browser::evaluate(const std::string& expression) {
  const json result = json::parse(
      call("Runtime.evaluate", json{{"expression", "String(" + expression + ")"}}.dump()));
  return result.value(json::json_pointer("/result/value"), result.dump());
}

void Browser::press(const std::string& key) {
  json event{{"type", "keyDown"}, {"key", key}};
  if (key == "Enter") event.update({{"text", "\r"}, {"windowsVirtualKeyCode", 13}});
  call("Input.dispatchKeyEvent", event.dump());
  event["type"] = "keyUp";
  call("Input.dispatchKeyEvent", event.dump());
}

void Browser::set_width(int pixels) {
  call(
      "Emulation.setDeviceMetricsOverride",
      json{{"width", pixels}, {"height", 800}, {"deviceScaleFactor", 1}, {"mobile", false}}.dump());
}

}  // namespace bytelane::test

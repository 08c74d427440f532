// Reads waveforms back as a logic analyser would: each signal just before a rising edge.

#include <regex>
#include <sstream>

#include "tests/support/program.hpp"

namespace bytelane::test {
namespace {

using testing::ElementsAre;
using Sample = std::map<std::string, std::string>;

class Waveforms : public ProgramTest {
 protected:
  /// Sample n is for the edge of cycle n + 1.
  [[nodiscard]] std::vector<Sample> samples(const std::string& trace,
                                            const std::string& options = "") const {
    write("t", trace);
    std::istringstream words(shell("bytelane run t --vcd - " + options).out);
    std::multimap<std::string, std::string> names = read_header(words);
    std::vector<Sample> found;
    Sample now;
    Sample before;
    for (std::string word; words >> word;) {
      if (word[0] == '#') before = now;
      if (word[0] == '#' || word[0] == '$') continue;
      std::string code = word.substr(1);
      std::string value = word.substr(0, 1);
      if (word[0] == 'b') {
        value = code;
        words >> code;
      }
      for (auto [name, end] = names.equal_range(code); name != end; ++name) {
        now[name->second] = shown(name->second, value);
        if (name->second == "dram.clk" && value == "1" && !before.empty()) found.push_back(before);
      }
    }
    return found;
  }

  /// The values that a signal takes, without repeats.
  static std::vector<std::string> history(const std::vector<Sample>& samples,
                                          const std::string& name) {
    std::vector<std::string> values;
    for (const Sample& sample : samples) {
      if (values.empty() || values.back() != sample.at(name)) values.push_back(sample.at(name));
    }
    return values;
  }

 private:
  /// A name as text, and a number in hexadecimal.
  static std::string shown(const std::string& signal, std::string digits) {
    if (std::isdigit(digits[0]) == 0) return digits;
    if (!signal.ends_with("state") && !signal.ends_with("command") && !signal.ends_with(".op"))
      return (std::ostringstream() << std::hex << std::stoull(digits, nullptr, 2)).str();
    digits.insert(0, (8 - digits.size() % 8) % 8, '0');
    std::string text;
    for (std::size_t i = 0; i < digits.size(); i += 8)
      text += static_cast<char>(std::stoi(digits.substr(i, 8), nullptr, 2));
    return text;
  }

  static std::multimap<std::string, std::string> read_header(std::istream& words) {
    std::multimap<std::string, std::string> names;
    std::string path;
    for (std::string word; words >> word && word != "$enddefinitions";) {
      std::string code;
      std::string name;
      if (word == "$scope" && words >> word >> name) path += name + '.';
      if (word == "$upscope") path.erase(path.rfind('.', path.size() - 2) + 1);
      if (word == "$var" && words >> word >> word >> code >> name)
        names.emplace(code, path.substr(path.find('.') + 1) + name);
    }
    return names;
  }
};

std::string command_pins(const Sample& sample) {
  return sample.at("dram.cs_n") + sample.at("dram.ras_n") + sample.at("dram.cas_n") +
         sample.at("dram.we_n");
}

TEST_F(Waveforms, ASplitLoadIsOnThePinsAsTheDatasheetDrawsIt) {
  const std::vector<Sample> s = samples("init 0 00 11 22 33 44\nload 1 4");
  EXPECT_EQ(command_pins(s.at(1)), "0011");  // ACTIVATE
  EXPECT_EQ(command_pins(s.at(3)), "0101");  // READ, tRCD later
  EXPECT_EQ(s.at(3).at("dram.chip0.dqm") + s.at(3).at("dram.chip1.dqm"), "10");
  EXPECT_EQ(s.at(4).at("dram.chip1.dq"), "zzzzzzzz");
  EXPECT_EQ(s.at(5).at("dram.chip1.dq"), "11");  // CL later
  EXPECT_EQ(s.at(5).at("dram.chip0.dq"), "zzzzzzzz");
  EXPECT_EQ(command_pins(s.at(8)) + s.at(8).at("dram.a"), "01011");
  EXPECT_EQ(s.at(10).at("dram.chip0.dq"), "44");
  EXPECT_EQ(s.back().at("cpu.load_data"), "44332211");
  EXPECT_THAT(history(s, "cpu.state"), ElementsAre("ACCESS", "SHIFT", "IDLE"));
  EXPECT_THAT(history(s, "cpu.shift_out"), ElementsAre("0", "332211", "44000000"));
}

TEST_F(Waveforms, ATrapShowsItsStatesRegistersAndInstruction) {
  const std::vector<Sample> s = samples("load 0x12 4 pc=0x1000 insn=0x80640001", "--policy trap");
  EXPECT_THAT(history(s, "cpu.state"), ElementsAre("TRAP_ENTRY", "SAVE", "READ_INSN", "DECODE",
                                                   "EMULATE", "RESTORE", "RETURN", "IDLE"));
  EXPECT_EQ(s.front().at("cpu.DAR") + ' ' + s.front().at("cpu.DSISR"), "12 64");
  EXPECT_THAT(history(s, "bus.read_data"), testing::Contains("80640001"));
}

TEST_F(Waveforms, PerLaneGivesEachChipItsOwnAddress) {
  const std::vector<Sample> s = samples("load 1 4", "--policy per-lane");
  EXPECT_EQ(s.at(3).at("dram.chip0.a") + s.at(3).at("dram.chip1.a"), "10");
}

TEST_F(Waveforms, ALineFillIsOneBurst) {
  const std::vector<Sample> s = samples("init 0 1 0 0 0 2 0 0 0 3 0 0 0 4\nload 0 4",
                                        "--set cache.size=64 --set cache.line=16");
  EXPECT_THAT(history(s, "dram.command"), ElementsAre("NOP", "ACTIVATE", "NOP", "READ", "NOP"));
  EXPECT_THAT(history(s, "dram.chip0.dq"), ElementsAre("zzzzzzzz", "1", "2", "3", "4", "zzzzzzzz"));
}

TEST_F(Waveforms, ThePowerUpIsShownOnRequestAndNeverCounted) {
  const std::vector<Sample> s = samples("load 0 4", "--set dram.power_up=true");
  std::vector<std::string> commands = history(s, "dram.command");
  std::erase(commands, "NOP");
  EXPECT_THAT(commands,
              ElementsAre("PRECHARGE", "REFRESH", "REFRESH", "LOAD_MODE", "ACTIVATE", "READ"));
  EXPECT_GT(static_cast<double>(s.size()) * 7.5, 100'000);
  EXPECT_EQ(json("run t --set dram.power_up=true --engine pin")["cycles"], "7");
}

class PowerUps : public Waveforms {
 protected:
  /// Checks RESET#, the clock and CKE. Returns each command from CKE up to the first ACTIVATE: the
  /// clocks since the one before, its pins, its bank address and its address.
  [[nodiscard]] std::vector<std::string> commands_of(const std::string& memory) const {
    const std::vector<Sample> s =
        samples("load 0 4", "--set dram.power_up=true --memory " + memory);
    const auto time_of = [&](const std::string& pin, const std::string& level) {
      return std::stod(shell("bytelane run t --vcd - --set dram.power_up=true --memory " + memory +
                             " | awk '$5 == \"" + pin +
                             "\" { code = $4 } /^#/ { time = substr($0, 2) } "
                             "$0 == \"" +
                             level + "\" code { print time; exit }'")
                           .out) /
             1000;
    };
    EXPECT_EQ(time_of("reset_n", "0") + time_of("cke", "0"), 0);
    EXPECT_GE(time_of("reset_n", "1"), 200'000);
    EXPECT_GE(time_of("cke", "1") - time_of("reset_n", "1"), 500'000);
    EXPECT_GE(time_of("cke", "1") - time_of("clk", "1"), 10);
    auto last = std::ranges::find(s, "1", [](const Sample& one) { return one.at("dram.cke"); });
    EXPECT_GE(last - s.begin(), 5);
    std::vector<std::string> commands;
    for (auto one = last; one != s.end() && last->at("dram.command") != "ACTIVATE"; ++one) {
      if (one->at("dram.cs_n") == "1") continue;
      commands.push_back(std::to_string(one - last) + ' ' + command_pins(*one) + ' ' +
                         (one->contains("dram.bg") ? one->at("dram.bg") : "") + one->at("dram.ba") +
                         ' ' + one->at("dram.a"));
      last = one;
    }
    return commands;
  }
};

TEST_F(PowerUps, OfDdr3IsThatOfJedec) {
  EXPECT_THAT(
      commands_of("ddr3-1600"),
      ElementsAre("216 0000 2 18",             // tXPR is 270 ns. MR2: CWL 8.
                  "4 0000 3 0", "4 0000 1 0",  // tMRD. MR1: the DLL is on.
                  "4 0000 0 d70",              // MR0: write recovery 12, DLL reset, CL 11.
                  "12 0110 0 400",             // tMOD, and ZQCL.
                  "514 0011 0 0"));  // tZQinit ends at cycle 0, and the load opens its row at 2.
}

TEST_F(PowerUps, OfDdr4IsThatOfJedec) {
  EXPECT_THAT(commands_of("ddr4-2400"),
              ElementsAre("433 0000 03 0",  // tXPR is 360 ns, and a clock 833 ps.
                          "8 0000 12 800",  // MR6: tCCD_L 6.
                          "8 0000 11 400",  // MR5: the data mask is on.
                          "8 0000 10 0",
                          "8 0000 02 18",    // MR2: CWL 12.
                          "8 0000 01 1",     // MR1: the DLL is on.
                          "8 0000 00 964",   // MR0: write recovery 18, DLL reset, CL 17.
                          "24 0110 00 400",  // tMOD, and ZQCL.
                          "1026 0000 00 0"));
}

TEST_F(Waveforms, HoldNothingOutsideIeee1364) {
  const std::regex line_form(
      R"(\$(version bytelane|timescale 1 ps|scope module \w+|upscope|enddefinitions) \$end|)"
      R"(\$var wire \d+ [!-~]+ [A-Za-z_]\w*( \[\d+:0\])? \$end|\$dumpvars|\$end|)"
      R"(#\d+|[01xz][!-~]+|b[01xz]+ [!-~]+)");
  write("t", "store 1 4 7\nload 2 4");
  ASSERT_EQ(shell("bytelane compare t --machine all --vcd w.vcd && bytelane compare t --memory all "
                  "--policy trap,per-lane --vcd w.vcd")
                .status,
            0);
  const std::vector<std::string> lines =
      lines_of(shell("grep -hv '^#[0-9]*$' w.*.vcd | sort -u").out);
  EXPECT_GT(lines.size(), 100U);
  for (const std::string& line : lines) EXPECT_TRUE(std::regex_match(line, line_form)) << line;
}

TEST_F(Waveforms, TimeStampsAreHalfAClockApart) {
  write("t", "idle 300");
  const std::vector<std::string> stamps = lines_of(shell("bytelane run t --vcd - | grep '^#'").out);
  ASSERT_GT(stamps.size(), 600U);
  for (std::size_t i = 0; i < stamps.size(); ++i)
    ASSERT_EQ(stamps[i], '#' + std::to_string(i * 3750));
}

TEST_F(Waveforms, Ddr4HasItsOwnPinsAndMasksTheRestOfABurst) {
  const std::vector<Sample> s = samples("store 0x40001009 1 0xAB", "--memory ddr4-2400");
  // Row 0x4000 is WE# high. The WRITE follows tRCD later, and its third word CWL + 1 after that.
  EXPECT_EQ(s.at(1).at("dram.act_n") + command_pins(s.at(1)) + s.at(1).at("dram.bg"), "000011");
  EXPECT_EQ(s.at(18).at("dram.act_n") + command_pins(s.at(18)), "10100");
  EXPECT_EQ(
      s.at(30).at("dram.chip1.dqm") + s.at(31).at("dram.chip1.dqm") + s.at(31).at("dram.chip0.dqm"),
      "101");
  EXPECT_EQ(s.at(31).at("dram.chip1.dq"), "ab");
}

TEST_F(Waveforms, SramEnablesOnlyTheChipsOfAStore) {
  const std::vector<Sample> s = samples("store 1 1 0xAB", "--memory sram");
  EXPECT_EQ(s.at(0).at("dram.we_n") + s.at(0).at("dram.chip0.ce_n") + s.at(0).at("dram.chip1.ce_n"),
            "010");
  EXPECT_EQ(s.at(0).at("dram.chip1.dq"), "ab");
}

}  // namespace
}  // namespace bytelane::test

#include "tests/support/program.hpp"

namespace bytelane::test {
namespace {

using Traces = ProgramTest;
using testing::HasSubstr;
using testing::StartsWith;

const std::string kClean =
    "init 0x0 00 11 22 33 44\nstore 0x3 2 0xBEEF\nidle 10\nload 1 4 expect=0xBEEF2211 "
    "pc=0x10\nload 8 2\n";

TEST_F(Traces, ReadTheSameHoweverTheyWereSaved) {
  write("t", kClean);
  const std::string clean = shell("bytelane run t --log - --json j; cat j").out;
  ASSERT_THAT(clean, HasSubstr(R"("missed_values": 0)"));
  for (const std::string text :
       {"\xEF\xBB\xBFINIT 0X0 0 11 0x22 33 44\r\nW 0x3 2 0xbeef\r\n\r\nIdle 10 # wait\r\nRead 1 4 "
        "PC=16 Expect=0xBEEF2211\r\nr 8 2",
        "# old Mac\rinit 0x0 00 11 22 33 44\rwrite\t3\t2\t-16657\ridle 10\r  load 1 4 "
        "expect=3203342865 pc=0x10\rload 8 2\r",
        "op,address,size,value\ninit,0x0,00 11 22 33 44,\nstore,0x3,2,0xBEEF\nidle,10,,\n,,,\n"
        "\"load\",\"1\",\"4\",\"\",\"expect=0xBEEF2211\",pc=0x10\nload,8,2,\n",
        "sep=;\n\"# title, quoted\";;\nComment;Address;Op;PC;Size;Value;Expect\n;0x0;init;;;00 11 "
        "22 33 44\n"
        "\"a, b\";0x3;store;;2;0xBEEF\n;;idle;;;10\nonly a remark\t;\nthe "
        "load;1;load;0x10;4;;0xBEEF2211\n;8;load;;2\n",
        "op\taddress\tsize\tvalue\texpect\tpc\ninit\t0\t00 11 22 33 "
        "44\nstore\t3\t2\t0xBEEF\nidle\t10\n"
        "load\t1\t4\t\t0xBEEF2211\t16\nload\t8\t2\n"}) {
    write("t", text);
    const Outcome outcome = shell("bytelane run t --log - --json j; cat j");
    EXPECT_EQ(outcome.out, clean) << text << outcome.err;
  }
}

TEST_F(Traces, AHeaderDecidesTheOrderOfColumns) {
  EXPECT_EQ(pieces(log("op,size,address\nload,2,8").at(0)), "2@8");
  EXPECT_EQ(log("value,size,address,op\n11 22,,8,init\n,2,8,load").at(0)["value"], "0x2211");
}

TEST_F(Traces, WhatStandsAboveTheHeaderIsATitleUnlessItMayBeARecord) {
  const std::string table = "Op,Address,Size\nload,8,2\n";
  for (const std::string title : {"Experiment 3,,\n", "Load 4 bytes at odd addresses\n",
                                  "\"Jo's 5\"\" disk\";;\n;;\nExported 2026-01-02\n"})
    EXPECT_EQ(run(title + table)["accesses"], "1") << title;
  EXPECT_EQ(run("load 0 4\n" + table)["accesses"], "2");
  write("t", "laod 0 4\n" + table);
  EXPECT_THAT(refusal("run t"), HasSubstr("t:1: unknown operation 'laod'"));
  for (const std::string faulty :
       {"region,C0000000,0x1000,device\n", "load,-1,4\n", "idel 1000\n"}) {
    write("t", faulty + table);
    EXPECT_THAT(refusal("run t"), HasSubstr("t:1:"));
  }
  write("t", "Measurements\nload,8,2\n");
  EXPECT_THAT(refusal("run t"), HasSubstr("a title needs a header row"));
}

TEST_F(Traces, ACommentColumnMayHoldAnything) {
  EXPECT_EQ(run("op, address, size, comment\nload, 1, 4, \"a, b\"")["accesses"], "1");
  const auto accesses =
      log("comment,op,address,size,note,value\nitem #3,store,0x10,4,5\" disk,0x55\n# a "
          "remark\nload 0 4,,,");
  ASSERT_EQ(accesses.size(), 1U);
  EXPECT_EQ(accesses.front()["value"], "0x55");
}

TEST_F(Traces, RowsThatDoNotFitTheirHeaderAreRefused) {
  for (const auto& [text, cause] : std::map<std::string, std::string>{
           {"op,address,size,value\nstore,16,4,#REF!", "#REF!"},
           {"op;address;size\nstore;8,192;", "missing"},
           {"op,address,size,value\ninit,0,2,11 22", "no size"},
           {"op,address,size,value\ninit,,11,22", "no size"},
           {"op,address,size,value\ninit,0,16,", "no size"},
           {"init,0,2,11 22", "no size"},
           {"op,address,size,note\nload,1,4,\"was:\nload,2,4\"", "line break"},
           {"op,size,address\nload 4 8", "no ',' between"},
           {"comment,op,address,size\nload 4 8", "no ',' between"},
           {"op,address,size\n,4097,4", "op is missing"}}) {
    write("t", text);
    EXPECT_THAT(refusal("run t"), HasSubstr(cause));
  }
}

TEST_F(Traces, AnInstructionGivesItsClass) {
  EXPECT_EQ(run("load 0x1002 8 insn=0xC8230002", "--machine ppc750")["traps"], "1");
}

TEST_F(Traces, ComeFromFilesPipesAndGzip) {
  std::string text;
  for (int i = 0; i < 30'000; ++i)
    text += "load " + std::to_string(i) + (i % 3 == 0 ? " 4\r\n" : " 4\n");
  write("t", text);
  const std::string plain = shell("bytelane compare t --policy split,per-lane --json -").out;
  EXPECT_EQ(Json(plain)["runs.1.accesses"], "30000");
  EXPECT_EQ(shell("gzip -k t; bytelane compare t.gz --policy split,per-lane --json -").out, plain);
  EXPECT_EQ(shell("cat t.gz | bytelane compare - --policy split,per-lane --json -").out, plain);
  EXPECT_EQ(shell("mkfifo p; cat t >p & bytelane compare p --policy split,per-lane --json -").out,
            plain);
  EXPECT_EQ(Json(shell("cat t | bytelane run - --json -").out)["accesses"], "30000");
  EXPECT_EQ(shell("head -c -9 t.gz >cut.gz").status, 0);
  EXPECT_THAT(refusal("run cut.gz"), HasSubstr("cut off"));
}

TEST_F(Traces, LackeyGivesPcsAndACycleForEachInstruction) {
  const Json result =
      run("==1== Lackey\nI  04000000,3\n L 1ffefff8c1,4\nI  04000003,2\n M 1ffefff8c0,4\n S "
          "1ffefff8c0,32\nI  04000005,1\n==1== \n");
  EXPECT_EQ(result["accesses"], "4");
  EXPECT_EQ(result["transactions"], "12");
  EXPECT_EQ(result["cycles"], "48");  // 3 instructions, 13 for the split, 5, and 9 writes of 3.
  EXPECT_EQ(result["hot_spots.0.pc"], "0x4000000");
}

TEST_F(Traces, BadLinesAreRefusedWithTheirPlaceAndCause) {
  for (const auto& [line, cause] :
       std::map<std::string, std::string>{{"laod 0 4", "did you mean 'load'?"},
                                          {"load 00001000 4", "decimal or hexadecimal"},
                                          {"load 1f40 4", "start it with 0x"},
                                          {"load 0x10000000000000000 4", "64 bits"},
                                          {"load 0xFFFFFFFFFFFFFFFE 4", "past the last"},
                                          {"load -1 4", "not a whole number"},
                                          {"store 2 8 insn=0xC8230002", "lfd, a load of size 8"},
                                          {"load 2 4 insn=0xC8230002", "lfd, a load of size 8"},
                                          {"load 0 0", "1 to 4096"},
                                          {"load 0 4097", "1 to 4096"},
                                          {"load 0", "missing"},
                                          {"store,0x10,,5", "missing"},
                                          {"load \"1,024\" 4", "not a whole number"},
                                          {"store 0 1 256", "does not fit"},
                                          {"store 0 1 -129", "does not fit"},
                                          {"load 0 1 expect=256", "does not fit"},
                                          {"store 0 16 1", "sizes up to 8"},
                                          {"load 0 4 5", "expect=5"},
                                          {"store 0 4 expect=1", "nothing to expect"},
                                          {"store 0 4 1 2", "too many"},
                                          {"load 0 4 pc=1 pc=2", "second pc"},
                                          {"load 0 4 expct=1", "did you mean 'expect'?"},
                                          {"load 0 4 class=flaot", "did you mean 'float'?"},
                                          {"load 0 32 class=zero-line", "is a store"},
                                          {"init 0 123", "hex byte"},
                                          {"idle 1 2", "one number"},
                                          {"idle 18446744073709551615", "limit"},
                                          {"region 0 0 device", "empty"},
                                          {"region 0 4 rom", "uncached"},
                                          {"op,address,sise", "did you mean 'size'?"},
                                          {std::string(70'000, 'x'), "longer than"},
                                          {"\x1b[2J 0 4", "\\x1b"}}) {
    write("t", "load 0 4\n" + line + "\n");
    const std::string message = refusal("run t");
    EXPECT_THAT(message, StartsWith("bytelane: t:2: "));
    EXPECT_THAT(message, HasSubstr(cause));
  }
}

TEST_F(Traces, EveryMemberOfAGzipFileCounts) {
  EXPECT_EQ(shell("seq 200000 | sed 's/.*/load & 1/' | gzip > one; cat one one > two").status, 0);
  EXPECT_EQ(json("run two")["accesses"], "400000");
  for (const std::string rest :
       {"tail -c +2 one", "head -c 1 one", "head -c -1 one", "echo load 0 4"}) {
    EXPECT_EQ(shell("{ cat one; " + rest + "; } > bad").status, 0);
    EXPECT_THAT(refusal("run bad"), HasSubstr("cut off or damaged")) << rest;
  }
}

TEST_F(Traces, ARowThatLooksCommentedOutIsNotDroppedInSilence) {
  EXPECT_EQ(run("comment,op,address,size\n# so, a remark\n\"#1\",load,1,4\n")["accesses"], "1");
  write("t", "comment,op,address,size\n#1 first,load,1,4\nsecond,load,1,4\n");
  EXPECT_THAT(refusal("run t"), HasSubstr("t:2: this row's comment starts with #"));
}

TEST_F(Traces, HotSpotsHaveALimit) {
  EXPECT_THAT(
      shell("seq 250001 | sed 's/^/load 1 2 class=integer pc=/' | bytelane run - --memory sram")
          .err,
      HasSubstr(":250001: more than 250000 different PCs"));
}

TEST_F(Traces, FilesThatAreNoTracesAreRefused) {
  using std::string_literals::operator""s;
  for (const auto& [text, cause] :
       std::map<std::string, std::string>{{"", "no records"},
                                          {"\xFF\xFEl\0o\0"s, "UTF-16"},
                                          {"PK\3\4\0\0"s, "binary"},
                                          {"==1== Lackey\n", "--trace-mem=yes"},
                                          {"I  0400,3\nhello\n", "t:2"},
                                          {"I  0400,3\n L 1ffe", "t:2"}}) {
    write("t", text);
    EXPECT_THAT(refusal("compare t"), HasSubstr(cause));
  }
}

TEST_F(Traces, OtherCompressionsAreToldTheirTool) {
  using std::string_literals::operator""s;
  // The first bytes of what each tool writes.
  for (const auto& [start, tool] :
       std::map<std::string, std::string>{{"\x28\xB5\x2F\xFD\x04\x58", "zstd"},
                                          {"\xFD\x37zXZ\0\0"s, "xz"},
                                          {"BZh91AY&SY", "bzip2"}}) {
    write("t", start);
    EXPECT_THAT(refusal("run t"), HasSubstr(tool + " -dc FILE | bytelane run -"));
    EXPECT_THAT(refusal("compare - <t"), HasSubstr(tool + " -dc"));
  }
}

TEST_F(Traces, TooManyPagesNameTheMemoryOption) {
  write("t", "load 0 4\nload 0x1000 4\nload 0x2000 4\n");
  EXPECT_THAT(refusal("run t --memory sram --set sram.size=8KiB --set bus.lanes=1"),
              testing::ContainsRegex("t:2: .*--memory"));
}

}  // namespace
}  // namespace bytelane::test

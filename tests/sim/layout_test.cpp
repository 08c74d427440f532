#include <gmock/gmock.h>

#include "tests/support/compilers.hpp"

namespace bytelane::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class Layout : public CompilingTest {
 protected:
  [[nodiscard]] Json layout(const std::string& source, const std::string& options = "") const {
    write("s.h", source);
    return json("layout s.h " + options);
  }

  /// "12: 0 4 8" for each record, joined by " | ".
  [[nodiscard]] std::string offsets(const std::string& source,
                                    const std::string& options = "") const {
    const Json result = layout(source, options);
    std::string text;
    for (std::size_t i = 0; i < result.size("records"); ++i) {
      const std::string record = "records." + std::to_string(i);
      text += (i == 0 ? "" : " | ") + result[record + ".size"] + ':';
      for (std::size_t k = 0; k < result.size(record + ".fields"); ++k)
        text += ' ' + result[record + ".fields." + std::to_string(k) + ".offset"];
    }
    return text;
  }

  /// The message for a source with one sound record before it, which must be all that prints.
  [[nodiscard]] std::string complaint(const std::string& source,
                                      const std::string& options = "") const {
    write("s.h", "struct sound { char c; int i; };\n" + source + '\n');
    const Outcome outcome = shell("bytelane layout s.h --json - " + options);
    EXPECT_EQ(outcome.status, 2) << source;
    EXPECT_EQ(Json(outcome.out).size("records"), 1U) << source;
    return outcome.err;
  }
};

TEST_F(Layout, TheClassicCasesForGccAndVisualCpp) {
  const std::string header = "'" BYTELANE_SOURCE "/scenarios/structs/lessons.h'";
  const Json result = json("layout " + header + " --abi all");
  const std::map<std::string, std::string> sizes{{"int_char", "8"},
                                                 {"int_char_char", "8"},
                                                 {"char_int_char", "12"},
                                                 {"int_char_int", "12"},
                                                 {"char_int", "8"},
                                                 {"char_packed_int", "5"},
                                                 {"char_double", "16"},
                                                 {"int_char_double", "16"},
                                                 {"two_ints", "8"},
                                                 {"D", "32"},
                                                 {"E", "48"}};
  ASSERT_EQ(result.size("records"), 7 * sizes.size());
  for (std::size_t i = 0; i < 7 * sizes.size(); ++i) {
    const auto at = [&](const std::string& key) {
      return result["records." + std::to_string(i) + '.' + key];
    };
    const bool is_msvc = at("abi").starts_with("msvc");
    std::string size = sizes.at(at("name"));
    if (at("name") == "char_double" && at("abi") == "i386") size = "12";
    if (at("name") == "E" && is_msvc) size = "96";
    EXPECT_EQ(at("size"), size) << at("name") << ' ' << at("abi");
  }
  const std::string include = "#include \"" BYTELANE_SOURCE "/scenarios/structs/lessons.h\"";
  EXPECT_EQ(offsets(include, "--struct D --abi ppc32,msvc-x86"), "32: 0 4 12 16 | 32: 0 4 12 16");
  EXPECT_EQ(offsets(include, "--struct E --abi ppc32,msvc-x64"), "48: 0 4 36 | 96: 0 32 64");
  EXPECT_EQ(
      offsets("struct __attribute__((packed)) s { int a; char b; int c; };", "--abi arm,msvc-x86"),
      "9: 0 4 5 | 9: 0 4 5");
  const std::string three = "struct s { int a; char b; double c; };\n";
  EXPECT_EQ(offsets("#pragma pack(1)\n" + three, "--abi i386,msvc-x86"), "13: 0 4 5 | 13: 0 4 5");
  EXPECT_EQ(offsets(three, "--pack 2 --abi rv32,msvc-x86"), "14: 0 4 6 | 14: 0 4 6");
}

TEST_F(Layout, TheDefaultAbiFollowsTheMachineAndTheSource) {
  EXPECT_EQ(layout("struct s { int a; };")["records.0.abi"], "rv32");
  EXPECT_EQ(offsets("enum e { A }; struct s { char c; enum e e; };", "--machine cortex-m4"),
            "2: 0 1");
  EXPECT_EQ(layout("struct __declspec(align(8)) s { int a; };")["records.1.abi"], "msvc-x86");
  EXPECT_THAT(
      shell("bytelane layout '" BYTELANE_SOURCE "/scenarios/structs/lessons.h' --struct E").out,
      HasSubstr("96*"));
}

TEST_F(Layout, RecordsWithNoMembersHaveNoSize) {
  EXPECT_EQ(offsets("union u {}; struct s {};"), "0: | 0:");
}

TEST_F(Layout, AMessageNamesAnAbiOnce) {
  write("s.h", "struct { what a; } x; struct { what a; } y;");
  EXPECT_THAT(refusal("layout s.h"), HasSubstr("has no layout for rv32: "));
}

TEST_F(Layout, FieldsHolesAndPlacesInAnArray) {
  const Json s = layout(
      "typedef struct { char c; struct { char d; int i __attribute__((packed)); short h; };\n"
      "unsigned a : 3, : 2, b : 4; long long tail[]; } T;",
      "--base 14");
  EXPECT_EQ(s["records.0.name"] + ' ' + s["records.0.size"] + ' ' + s["records.0.padding"],
            "T 16 6");
  EXPECT_EQ(s["records.0.fields.2.name"] + ' ' + s["records.0.fields.2.offset"] + ' ' +
                s["records.0.fields.2.align"],
            "i 3 1");
  EXPECT_EQ(s["records.0.fields.2.array_offsets.0"], "1");
  EXPECT_EQ(s["records.0.fields.5.bit_offset"] + ' ' + s["records.0.fields.5.bit_width"], "85 4");
  EXPECT_EQ(s["records.0.fields.6.size"], "0");
  EXPECT_EQ(s["records.0.holes.1.reason"], "h must be at a multiple of 2");
  EXPECT_EQ(s["records.0.holes.2.reason"], "an unnamed bit-field");
}

TEST_F(Layout, TakesWholeProgramsSnippetsAndCpp) {
  EXPECT_EQ(offsets("#include \"stdafx.h\"\n#include <stdio.h>\n#include <inttypes.h>\n"
                    "int _tmain(int n, _TCHAR* v[]) { struct s { uint8_t a; size_t b; FILE* f; "
                    "bool c; } x; printf(\"%d\", n); }"),
            "16: 0 4 8 12");
  EXPECT_EQ(
      offsets("typedef unsigned long uint32_t;\nstruct s { char c; uint32_t n; };", "--abi x86-64"),
      "16: 0 8");
  EXPECT_EQ(
      offsets("#include <cstdint>\n#include <iostream>\nnamespace n { class s { enum class K : "
              "std::uint8_t { a }; K k;\n"
              "static int all; char& r; std::array<short, 3> v; void f() { std::cout << 1; } }; }"),
      "16: 0 4 8");
  EXPECT_EQ(offsets("#include \"msgpack.h\"\n#ifndef S_H\n#define S_H\n#if __GNUC__ >= 5 && "
                    "!defined __clang__\n#define P __attribute__((packed))\n#endif\n"
                    "struct P s { char c; int i; };\n#endif",
                    "--abi rv32,x86-64"),
            "5: 0 1 | 5: 0 1");
  EXPECT_EQ(layout("typedef struct { char c; } T __attribute__((aligned(16)));")["records.0.align"],
            "16");
  write("inc/size.h", "#define N (2 * M)");
  EXPECT_EQ(offsets("\xEF\xBB\xBF#include <size.h>\r\nstruct s { char a[N]; };", "-Iinc -D M=3"),
            "6: 0");
  EXPECT_EQ(shell("echo 'union u { int a; char b[5]; };' | bytelane layout - --csv - | cut -d, -f4 "
                  "| sed -n 2p")
                .out,
            "8\n");
}

TEST_F(Layout, ALayoutIsRightOrItIsNotPrinted) {
  const std::string body = " { char c; int i; }";
  for (const auto& [source, cause] : std::map<std::string, std::string>{
           {"struct s { u32 x; };", "unknown type name 'u32'"},
           {"struct s { u32 x; }; struct t { struct s s[2]; };",
            "struct t has no layout for rv32: it needs 's'"},
           {"typedef u32 word; struct s { word x; };", "u32"},
           {"enum { A = FIRST, COUNT }; struct s { char x[COUNT]; };", "FIRST"},
           {"#include <pshpack1.h>\nstruct s" + body + ";\n#include <poppack.h>",
            "'pshpack1.h' was not found"},
           {"#pragma Pack(1)\nstruct s" + body + ";", "#pragma Pack(1)"},
           {"#pragma pack(3)\nstruct s" + body + ";", "#pragma pack(3)"},
           {"struct s" + body + " PACKED;", "-D'PACKED="},
           {"struct s" + body + " __packed; struct t { struct s s; };", "it needs"},
           {"typedef struct" + body + " PACKED s;", "expected"},
           {"struct PACKED s" + body + ";", "could not be read"},
           {"__attribute__((packed)) struct s" + body + ";", "drops an attribute"},
           {"typedef struct" + body + " s __attribute__((packed));", "drops an attribute"},
           {"struct s" + body + " __attribute__((pakced));", "pakced"},
           {"#include \"config.h\"\nstruct s { char c;\n#ifdef WIDE\nint i;\n#endif\n};",
            "'config.h' was not found"},
           {"struct s { char c;\n#pragma pack(1)\nint i; };", "between its braces"},
           {"struct s { char c; int b : 3 __attribute__((aligned(8))); };", "aligned bit-field"},
           {"enum __attribute__((aligned(8))) e { A }; struct s { enum e e; };", "aligned enum"},
           {"typedef struct __PACKED" + body + " s;", "-D'__PACKED="},
           {"typedef __PACKED_STRUCT" + body + " s;", "could not be read"},
           {"int x = oops\nstruct s" + body + ";", "could not be read"},
           {"#define N 1\n#pragma pack(N)\nstruct s" + body + ";", "expands no macro"},
           {"PACK_BEGIN\nstruct s" + body + ";\nstruct t" + body + ";", "struct t has no"},
           {"#include \"cfg.h\"\n#ifdef WIRE\n#pragma pack(1)\n#endif\nstruct s" + body + ";",
            "'#ifdef WIRE'"},
           {"#include \"cfg.h\"\n#if BIG\ntypedef long long n;\n#else\ntypedef int "
            "n;\n#endif\nstruct s { n n; };",
            "'#if BIG'"},
           {"#include \"cfg.h\"\n#ifndef LEN\n#define LEN 8\n#endif\nstruct s { char c[LEN]; };",
            "'#ifndef LEN'"},
           {"struct s { int_fast16_t n; };", "int_fast16_t"}}) {
    EXPECT_THAT(complaint(source), HasSubstr(cause));
  }
  for (const auto& [source, cause] : std::map<std::string, std::string>{
           {"#pragma pack(1)\nstruct s { __declspec(align(8)) int b : 3; };", "aligned bit-field"},
           {"typedef __declspec(align(2)) int small; struct s { char c; small i; };",
            "below the natural"},
           {"typedef __declspec(align(8)) int big; struct s { big a[2]; };",
            "over-aligned typedef"}}) {
    EXPECT_THAT(complaint(source, "--abi msvc-x86"), HasSubstr(cause));
  }
  EXPECT_THAT(complaint("struct s { char c; int : 0; char d; };", "--pack 2"),
              HasSubstr("zero-width"));
  EXPECT_EQ(offsets("#pragma pack(push, 3)\nstruct s" + body +
                    ";\n#pragma pack(pop)\nstruct t { short h; };"),
            "2: 0");
  write("s.cpp", "struct a { int i; }; struct b : a { char c; }; struct v { virtual void f(); };");
  EXPECT_THAT(shell("bytelane layout s.cpp").err,
              AllOf(HasSubstr("struct b has no"), HasSubstr("struct v has no")));
  EXPECT_THAT(refusal("layout s.cpp --struct c"), HasSubstr("no struct or union is named 'c'"));
  EXPECT_THAT(refusal("layout s.cpp --json s.cpp"), HasSubstr("is an input"));
}

TEST_F(Layout, ReorderingKeepsRunsAndAFlexibleArrayValid) {
  const Json s = layout(
      "#define N 2\nstruct s { char a; // first\n double d; char e[N]; unsigned b : 3; unsigned c "
      ": 5;\n"
      " double f; int g, h; char rest[]; };");
  EXPECT_EQ(s["records.0.reordered_source"],
            "struct s {\n    double d;\n    double f;\n    unsigned b : 3;\n    unsigned c : 5;\n  "
            "  char a;  // first\n"
            "    char e[N];\n    int g;\n    int h;\n    char rest[];\n};\n");
  EXPECT_EQ(s["records.0.size"] + ' ' + s["records.0.layouts.reordered.size"], "40 32");
  EXPECT_EQ(
      layout("typedef struct n { char a; struct { int x; } p, q; char b; } N, *P;")
          ["records.0.reordered_source"],
      "typedef struct n {\n    struct { int x; } p, q;\n    char a;\n    char b;\n} N, *P;\n");
  EXPECT_EQ(layout("class c { char a; public: double d; char b; };")["records.0.reordered_source"],
            "class c {\npublic:\n    double d;\nprivate:\n    char a;\npublic:\n    char b;\n};\n");
  EXPECT_EQ(layout("struct s { char a; enum { N = 3 } e; char c; double d[N]; };")
                ["records.0.layouts.reordered"],
            "null");
  EXPECT_EQ(layout("#define N 6\nstruct s { char a; int i; char m[N]; };\n#undef N\n#define N 64")
                ["records.0.layouts.packed.size"],
            "11");
  EXPECT_EQ(layout("#pragma pack(1)\nstruct o { char a; struct { char x; int y; } in; };")
                ["records.0.layouts.packed.size"],
            "6");
  // Sorting by alignment would give 24.
  EXPECT_EQ(layout("struct s { char a[7]; int i; _Alignas(8) char x; char y[3]; };")
                ["records.0.layouts.reordered.size"],
            "16");
}

TEST_F(Layout, CompiledCodeAndCastPointersCostWhatTheyShould) {
  const auto cost = [&](const std::string& source, const std::string& options,
                        const std::string& key) {
    return layout(source, "--count 4 --set cache.size=0 " + options)["records.0.layouts." + key];
  };
  const std::string two = "struct s { int a; int b; };";
  EXPECT_EQ(cost(two, "", "packed.compiled.transactions"), "32");
  EXPECT_EQ(cost(two, "--pack 2", "declared.compiled.transactions"), "16");
  // Static RAM takes a cycle for each: 4 loads, 3 shifts and 3 ORs for a field.
  EXPECT_EQ(cost(two, "--machine rv32-trap", "packed.compiled.cycles"), "80");
  EXPECT_EQ(cost(two, "--machine rv32-trap --base 14", "declared.compiled.traps"), "8");
  EXPECT_THAT(shell("bytelane layout s.h").out,
              HasSubstr("Packing saves no byte and still costs cycles"));

  // The doubles lie at 1, 10, 19 and 28.
  const std::string real = "struct s { char c; double d; };";
  EXPECT_EQ(cost(real, "--machine ppc750", "packed.compiled.traps"), "0");
  EXPECT_EQ(cost(real, "--machine ppc750", "packed.compiled.by_field.transactions.1"), "14");
  EXPECT_EQ(cost(real, "--machine ppc750", "packed.cast.traps"), "3");
  EXPECT_EQ(cost(real, "--machine cortex-m0", "packed.cast.status"), "fault");
  EXPECT_EQ(cost("struct s { char c; float f; };", "--machine ppc750",
                 "packed.compiled.by_field.transactions.1"),
            "16");
}

TEST_F(Layout, APackedStructGetsItsBestBaseFirst) {
  const Json s =
      layout("struct __attribute__((packed)) frame { char mac[14]; int a; int b; short c; };");
  EXPECT_EQ(s["records.0.best_base.offset"] + " of " + s["records.0.best_base.modulus"], "2 of 4");
  const std::string text = shell("bytelane layout s.h").out;
  EXPECT_THAT(text, testing::ContainsRegex("wire format.*If no other code"));
}

TEST_F(Layout, AScenarioWalksTheFieldsThatItNames) {
  write("d/p.h", "struct p { char c; struct { short h[3]; int i; } in; };");
  write("d/s.toml",
        "[walk]\nheader = 'p.h'\ncount = 2\nread = ['in.h[1]']\nwrite = ['in.i']\nbase = 0x100");
  const std::vector<std::string> lines = lines_of(shell("bytelane run d/s.toml --log -").out);
  ASSERT_EQ(lines.size(), 4U);
  EXPECT_EQ(
      Json(lines[2])["address"] + ' ' + Json(lines[3])["op"] + ' ' + Json(lines[3])["address"],
      "0x116 store 0x11c");
  EXPECT_EQ(json("run d/s.toml --set walk.base=2 --vcd w.vcd")["hot_spots.0.function"],
            "write in.i");
  EXPECT_EQ(json("compare struct-pack-n")["runs.0.walk.size"], "13");
  EXPECT_THAT(refusal("run d/s.toml --set walk.read=in.j"), HasSubstr("no field 'j'"));
  EXPECT_THAT(refusal("run d/s.toml --csv d/p.h"), HasSubstr("is an input"));
  write("s.toml", "[walk]\nsource = '''\nstruct s {\n  u8 a;\n};'''");
  EXPECT_THAT(refusal("run s.toml"), HasSubstr("unknown type name 'u8' (s.toml:4)"));
}

TEST_F(Layout, TheTextToPasteKeepsQualifiersAndStorage) {
  for (const auto& [before, after] :
       std::map<std::string, std::string>{{"typedef volatile ", " t"},
                                          {"static const ", " v[2]"},
                                          {"extern __thread ", " v"},
                                          {"volatile ", " *const v"}}) {
    EXPECT_THAT(layout(before + "struct s { char a; int b; char c; }" + after +
                       ';')["records.0.reordered_source"],
                AllOf(testing::StartsWith(before + "struct s {"), HasSubstr('}' + after + ';')));
  }
}

TEST_F(Layout, AHeaderMayBeCppOrUseNewerAttributes) {
  for (const std::string line :
       {"using std::uint8_t;", "constexpr std::size_t n = 1;", "namespace a::b {}"})
    EXPECT_EQ(offsets(line + "\nstruct s { char c; std::uint32_t i; };"), "8: 0 4") << line;
  // An empty struct has a byte only in C++.
  const std::string empty = "struct e {}; struct s { struct e x; char c[4]; ";
  EXPECT_EQ(offsets(empty + "}; int& get();", "--struct s"), "5: 0 1");
  EXPECT_EQ(offsets(empty + "[[maybe_unused]] alignas(4) int* restrict p; };", "--struct s"),
            "8: 0 0 4");
  EXPECT_EQ(offsets("struct [[gnu::packed]] s { char c; int i; };"), "5: 0 1");
  EXPECT_EQ(offsets("struct s { char c; int i [[gnu::packed]]; };"), "5: 0 1");
}

TEST_F(Layout, MembersThatInitialiseEachOtherKeepTheirOrder) {
  EXPECT_EQ(layout("struct s { char a; double d; char b{2}; int x = b + 1; };")
                ["records.0.reordered_source"],
            "null");
  EXPECT_NE(
      layout("struct s { char a; double d; char b{2}; int x = 1; };")["records.0.reordered_source"],
      "null");
}

TEST_F(Layout, FieldsAreShownAsTheyWereDeclared) {
  const std::vector<std::string> fields{"void (*const f)(int)", "F<int[3]> t", "int (&r)[2]",
                                        "void (*a[2])(int)"};
  std::string source =
      "template <class T> struct F { T x; };\nstruct s { struct { int x; } (*q)[2];";
  for (const std::string& field : fields) source += field + ';';
  write("s.hpp", source + "};");
  const std::string text = shell("bytelane layout s.hpp --struct s").out;
  for (const std::string& field : fields) EXPECT_THAT(text, HasSubstr(field));
  EXPECT_THAT(text, HasSubstr("{...} (*q)[2]"));
}

TEST_F(Layout, AdviceIsOfTheAbiAndTheMachineThatWereMeasured) {
  write("s.h", "struct s { char a; double d; char b; };");
  EXPECT_THAT(shell("bytelane layout s.h --abi i386 --machine sparc-v8").out,
              testing::Not(HasSubstr("nothing misaligned")));
  write("s.h",
        "struct s { char a; int b; };");  // Only the RISC-V compiler reads b by bytes when packed.
  EXPECT_THAT(shell("bytelane layout s.h --abi rv32,ppc32").out,
              testing::Not(HasSubstr("for rv32, ppc32")));
  EXPECT_THAT(complaint("#pragma pack(1)\nstruct m { char c; __declspec(align(1 + 1)) int i; };",
                        "--abi msvc-x86"),
              HasSubstr("align(n)"));
}

TEST_F(Layout, SurvivesDeepNestingAndAMacroThatChangesInside) {
  std::string deep = "int x;";
  for (int level = 0; level < 60; ++level) deep = "struct { char c; " + deep + " } m;";
  EXPECT_EQ(layout("struct s { " + deep + " };", "--struct s")["records.0.size"], "244");
  EXPECT_EQ(
      offsets(
          "#define N a\nstruct s { char c; struct { int N; }; char d;\n#undef N\n#define N b\n};"),
      "12: 0 4 8");
}

}  // namespace
}  // namespace bytelane::test

#include <gmock/gmock.h>

#include <set>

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
  const std::map<std::string, std::string> on_m68k{
      {"int_char", "6"}, {"int_char_char", "6"}, {"char_int_char", "8"},   {"int_char_int", "10"},
      {"char_int", "6"}, {"char_double", "10"},  {"int_char_double", "14"}};
  ASSERT_EQ(result.size("records"), 10 * sizes.size());
  for (std::size_t i = 0; i < 10 * sizes.size(); ++i) {
    const auto at = [&](const std::string& key) {
      return result["records." + std::to_string(i) + '.' + key];
    };
    const bool is_msvc = at("abi").starts_with("msvc");
    std::string size = sizes.at(at("name"));
    if (at("name") == "char_double" && at("abi") == "i386") size = "12";
    if (at("name") == "E" && is_msvc) size = "96";
    if (at("abi") == "m68k" && on_m68k.contains(at("name"))) size = on_m68k.at(at("name"));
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

TEST_F(Layout, AnUndefinedMacroIsNamedButItsMeaningIsNotGuessed) {
  const std::string source = "struct s { char c; int i; } ____cacheline_aligned;";
  EXPECT_THAT(complaint(source),
              AllOf(HasSubstr("-D'____cacheline_aligned=...'"), testing::Not(HasSubstr("pack"))));
  EXPECT_EQ(offsets(source, "-D'____cacheline_aligned=__attribute__((aligned(64)))'"), "64: 0 4");
  for (const std::string name : {"ALIGN16", "DMA_ALIGNED", "CACHE_ALIGN", "__ALIGN_END", "_Packed",
                                 "PACK_STRUCT_STRUCT", "__cacheline_aligned_in_smp"})
    EXPECT_THAT(complaint("struct s { char c; int i; } " + name + ';'), HasSubstr(name + " looks"));
  EXPECT_THAT(complaint("typedef struct NET_PACKED { char c; int i; } t;"), HasSubstr("the tag"));
  EXPECT_THAT(complaint("typedef struct __packed { char c; int i; } packed_t;"), HasSubstr("tag"));
  EXPECT_THAT(complaint("struct s { char c; struct PACKED { char d; int i; }; };"),
              HasSubstr("struct s has no layout"));
}

TEST_F(Layout, ATagOrAVariableIsNotTakenForAMacro) {
  const std::string body = " { unsigned char cell; unsigned millivolts; } ";
  for (const std::string& source :
       {"typedef struct _battery_pack" + body + "battery_pack_t;",
        "typedef struct BATTERY_PACK" + body + "t;", "typedef struct __pack_info" + body + "t;",
        "typedef struct _packed_header" + body + "t;", "typedef struct _msg_packed" + body + "t;",
        "typedef struct _aligned_buffer" + body + "t;", "typedef struct packed" + body + "t;",
        "typedef struct _MSG_PACKED" + body + "MSG_PACKED;", "struct MSG_PACKED" + body + ';',
        "typedef struct MSG_PACKED" + body + "t; struct MSG_PACKED* first;",
        "struct s" + body + "_battery_pack;", "struct s" + body + "RX_ALIGNED[2];",
        "struct s" + body + "TEXT_ALIGN = {1, 2};",
        "struct s" + body + "__state; int f(void) { return __state.cell; }",
        "void f(void) { u8 pack_start; }\nstruct s" + body + ';'})
    EXPECT_EQ(offsets(source), "8: 0 4") << source;
}

TEST_F(Layout, CommentsAreNotTakenForCode) {
  EXPECT_EQ(offsets("#include \"cfg.h\"\nstruct s { char c;\n/*\n#ifdef OLD\n#pragma pack(1)\n*/ "
                    "int i;\n/*\n#endif\n*/ };"),
            "8: 0 4");
  EXPECT_THAT(complaint("#pragma pack(3)\n// until pack(pop)\nstruct s { char c; int i; };"),
              HasSubstr("#pragma pack(3)"));
  EXPECT_THAT(
      complaint("#include \"cfg.h\"\nstruct s {\n#if __GNUC__ && \\\n WIDE\nint i;\n#endif\n};"),
      HasSubstr("'cfg.h' was not found"));
  EXPECT_EQ(
      layout("struct s { char a /* ; */; int b; char c; /* #1 */ };")["records.0.reordered_source"],
      "struct s {\n    int b;\n    char a /* ; */;\n    char c;  /* #1 */\n};\n");
}

TEST_F(Layout, AHeaderIsPreprocessedForTheMachinesCore) {
  const std::map<std::string, std::string> conditions{
      {"arm7tdmi", "__ARM_ARCH_4T__ && !__thumb__"},
      {"cortex-m0", "__ARM_ARCH_6M__ && __thumb__ && !__thumb2__ && !__ARM_FEATURE_UNALIGNED"},
      {"cortex-m4", "__ARM_ARCH_7EM__ && __thumb2__ && __ARM_FEATURE_UNALIGNED && !__linux__"},
      {"i486", "__i486__ && !__i686__"},
      {"m68000", "__mc68000__ && !__mc68020__ && __BIGGEST_ALIGNMENT__ == 2"},
      {"m68020", "__mc68020__"},
      {"mips32", "__mips == 32 && __mips_isa_rev == 2 && __MIPSEB__"},
      {"mips32 --set cpu.byte_order=little", "__MIPSEL__"},
      {"ppc405", "__PPC405__ && _SOFT_FLOAT"},
      {"ppc440-strict", "__PPC__ && !__PPC405__ && !_SOFT_FLOAT"},
      {"ppc603e-le", "__PPC__ && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__"},
      {"ppc750", "_ARCH_PPCGR && _CALL_SYSV && __BIG_ENDIAN__"},
      {"rv32-trap", "__riscv_xlen == 32 && __riscv_atomic && !__riscv_flen"},
      {"sparc-v8", "__sparc_v8__ && __leon__"},
      {"cortex-m4 --set compiler.core=cortex-m33", "__ARM_ARCH == 8"},
      {"i486 --abi x86-64", "__x86_64__ && !__i486__"}};
  for (const auto& [machine, condition] : conditions) {
    EXPECT_EQ(offsets("struct s { char c;\n#if " + condition + "\nchar d;\n#endif\n};",
                      "--machine " + machine),
              "2: 0 1")
        << machine;
  }
  EXPECT_THAT(refusal("layout s.h --set compiler.core=z80"), HasSubstr("cortex-m4"));
}

// The figures are those of GCC 12: m68k-linux-gnu, mips-linux-gnu and sparc64-linux-gnu -m32.
TEST_F(Layout, M68kMipsAndSparcHaveTheirOwnAbis) {
  for (const auto& [source, expected] : std::map<std::string, std::string>{
           {"struct s { char t; int v; double d; };", "14: 0 2 6 | 16: 0 4 8 | 16: 0 4 8"},
           {"struct s { char c; long long l; };", "10: 0 2 | 16: 0 8 | 16: 0 8"},
           {"struct s { char c[3]; };", "3: 0 | 3: 0 | 3: 0"},
           {"struct s { char c; int b : 30; char d; };", "6: 0 1 5 | 12: 0 4 8 | 12: 0 4 8"},
           {"struct s { int b : 32; char c; };", "6: 0 4 | 8: 0 4 | 8: 0 4"},
           {"struct s { char c; char : 0; char d; };", "4: 0 2 | 2: 0 1 | 2: 0 1"},
           {"struct s { char c; _Alignas(8) int i; };", "16: 0 8 | 16: 0 8 | 16: 0 8"},
           {"#pragma pack(4)\nstruct s { char c; double d; };", "10: 0 2 | 12: 0 4 | 12: 0 4"},
           {"struct h { char c; int i; };\n#define REST (32 - sizeof(struct h))\n"
            "struct s { char c[REST]; };",
            "26: 0 | 24: 0 | 24: 0"}})
    EXPECT_EQ(offsets(source, "--struct s --abi m68k,mips32,sparc32"), expected) << source;
  EXPECT_EQ(offsets("struct s { char c; long double d; };", "--abi m68k,mips32"),
            "14: 0 2 | 16: 0 8");
  for (const auto& [machine, abi] : std::map<std::string, std::string>{
           {"m68000", "m68k"}, {"m68020", "m68k"}, {"mips32", "mips32"}, {"sparc-v8", "sparc32"}})
    EXPECT_EQ(layout("struct s { int i; };", "--machine " + machine)["records.0.abi"], abi);

  // GCC gives these 24, 8, 8, 2, 12 and 2 bytes, and clang other sizes.
  for (const auto& [source, abi] : std::vector<std::pair<std::string, std::string>>{
           {"struct s { char c; long double d; };", "sparc32"},
           {"struct s { char c; } __attribute__((aligned));", "sparc32"},
           {"struct s { char c; } __attribute__((aligned));", "mips32"},
           {"struct s { char c; } __attribute__((aligned));", "m68k"},
           {"enum { N = sizeof(long double) }; struct s { char c[N]; };", "m68k"},
           {"#define N _Alignof(int)\nstruct s { char c[N]; };", "m68k"}})
    EXPECT_THAT(complaint(source, "--abi " + abi), HasSubstr("clang")) << source;
  write("s.h", "struct h { long double d; }; struct s { char c[sizeof(struct h)]; };");
  EXPECT_THAT(refusal("layout s.h --abi m68k --struct s"), HasSubstr("sizeof"));
}

TEST_F(Layout, ThePagesVerdictLooksAtEveryAbi) {
  write("s.h",
        "struct a { char c; int i; };\n"
        "struct node { int id; void* next; int key; long value; char tag; void* data; };");
  EXPECT_THAT(shell("bytelane layout s.h --abi all --html -").out,
              HasSubstr("struct node for x86-64 has 48 bytes, aligned to 8, with 15 of padding"));
}

TEST_F(Layout, EveryCaveatIsInTheTextTheJsonAndTheCsv) {
  write("m.toml", "memory = 'sram'\n[cpu]\nbyte_order = 'little'");
  const std::string options = "--machine m.toml --base 2 --count 1000000";
  const Json result = layout(
      "struct __attribute__((packed)) wire { char c; int i[4000]; };\n"
      "struct device { char a; volatile int b; char c[9000]; char d; };\n"
      "struct tied { char a; enum { N = 3000 } e; char c; int d[N]; };",
      options);
  const std::string text = shell("bytelane layout s.h " + options + " | tr -s ' \n' ' '").out;
  const std::string csv = shell("bytelane layout s.h --csv - " + options + " | cut -d, -f14").out;
  std::set<std::string> kinds;
  for (std::size_t i = 0; i < result.size("notes"); ++i) {
    const std::string note = "notes." + std::to_string(i);
    EXPECT_THAT(text, HasSubstr(result[note + ".text"]));
    EXPECT_THAT(csv, HasSubstr(*kinds.insert(result[note + ".kind"]).first));
  }
  EXPECT_THAT(kinds, testing::IsSupersetOf({"modelled-code", "strict-alignment", "assumed-abi",
                                            "shortened-array", "long-fields", "wire-format",
                                            "misaligned-base", "volatile-members", "fixed-order"}));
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
  // A field takes 4 loads, 3 shifts and 3 ORs, and static RAM a further cycle for each load.
  EXPECT_EQ(cost(two, "--machine rv32-trap", "packed.compiled.cycles"), "112");
  EXPECT_EQ(cost(two, "--machine rv32-trap --base 14", "declared.compiled.traps"), "8");
  EXPECT_THAT(shell("bytelane layout s.h").out,
              HasSubstr("Packing saves no byte and still costs cycles"));

  // The doubles lie at 1, 10, 19 and 28, which takes 14 transactions. Each then goes through the
  // stack to the FPU, in 4 more; a float takes 4 for its bytes and 2 for the stack.
  const std::string real = "struct s { char c; double d; };";
  EXPECT_EQ(cost(real, "--machine ppc750", "packed.compiled.traps"), "0");
  EXPECT_EQ(cost(real, "--machine ppc750", "packed.compiled.by_field.transactions.1"), "30");
  EXPECT_EQ(cost(real, "--machine ppc750", "packed.cast.traps"), "3");
  EXPECT_EQ(cost(real, "--machine cortex-m0", "packed.cast.status"), "fault");
  EXPECT_EQ(cost("struct s { char c; float f; };", "--machine ppc750",
                 "packed.compiled.by_field.transactions.1"),
            "24");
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

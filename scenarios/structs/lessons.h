/* The structs of the struct-* scenarios. Try: bytelane layout lessons.h --abi all */

struct int_char { int a; char b; };
struct int_char_char { int a; char b; char c; };
struct char_int_char { char a; int b; char c; };
struct int_char_int { int a; char b; int c; };

struct char_int { char a; int b; };
struct char_packed_int { char a; int b __attribute__((packed)); };

struct char_double { char a; double b; };
struct int_char_double { int a; char b; double c; };
struct two_ints { int a; int b; };

#pragma pack(push, 4)
struct __declspec(align(32)) D { int a; double b; int c; int d; };
struct __declspec(align(16)) E { int a; struct D d; int b; };
#pragma pack(pop)

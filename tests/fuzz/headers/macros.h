#define FIELD(t, n) t n;
#define RECORD(n) struct n { char a; FIELD(int, b) char c; };
#define P 1
RECORD(made)
#pragma pack(P)
struct PACKED { char a; unknown_t b; };
#pragma pack()
struct __declspec(align(4)) m { char a; _Complex float z; _Atomic short s; } PACKED;
void f(void) { struct local { char a; void (*p)(int); char b; } x; }

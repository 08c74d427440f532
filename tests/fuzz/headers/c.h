#ifndef GUARD
#define GUARD 1
#define N 2
#pragma pack(push, 2)
typedef struct tag { char a; /* x */ double b; int c : 3, : 0, d : 9; } one, *pointer;
#pragma pack(pop)
#ifdef OTHER
#define M 1
#endif
static struct __attribute__((aligned(8))) outer {
  char a[N];  // y
  enum { A, B } e, f;
  union { short s; one o; };
  struct inner { char c; long l; } __attribute__((packed)) i;
  _Alignas(4) char g[B];
  uint8_t tail[];
} variable = {0};
#endif

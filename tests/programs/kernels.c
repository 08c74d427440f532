// Kernels for tests and for tuning. They need no C library, so that qemu-user can run them on both instruction
// sets. KERNEL names the one to run, and ROUNDS scales it.
#include <stdint.h>

static uint32_t state = 1;
static uint32_t next(void) { return state = state * 1664525 + 1013904223; }

static uint32_t words[1 << 15];
static uint8_t bytes[1 << 17];

static void quicksort(uint32_t* first, uint32_t* last) {
  while (first < last) {
    uint32_t *low = first, *high = last;
    const uint32_t pivot = first[(last - first) / 2];
    while (low <= high) {
      while (*low < pivot) low++;
      while (*high > pivot) high--;
      if (low > high) break;
      const uint32_t held = *low;
      *low++ = *high;
      *high-- = held;
    }
    quicksort(first, high);
    first = low;
  }
}

uint32_t sort(void) {
  for (int i = 0; i < 8000; i++) words[i] = next();
  quicksort(words, words + 7999);
  return words[4000];
}

uint32_t crc(void) {
  for (uint32_t i = 0; i < 256; i++) {
    uint32_t entry = i;
    for (int bit = 0; bit < 8; bit++) entry = entry >> 1 ^ (entry & 1 ? 0xEDB88320 : 0);
    words[i] = entry;
  }
  uint32_t sum = next();
  for (int i = 0; i < 100000; i++) sum = words[(sum ^ bytes[i]) & 255] ^ sum >> 8;
  return sum;
}

uint32_t hash(void) {
  uint32_t probes = 0;
  for (int i = 0; i < 1 << 15; i++) words[i] = 0;
  for (int i = 0; i < 20000; i++) {
    const uint32_t key = next() | 1;
    uint32_t slot = 2166136261;
    for (int shift = 0; shift < 32; shift += 8) slot = (slot ^ (key >> shift & 255)) * 16777619;
    for (; words[slot % (1 << 15)] != 0; slot++) probes++;
    words[slot % (1 << 15)] = key;
  }
  return probes;
}

uint32_t matrix(void) {
  enum { n = 50 };
  uint32_t *a = words, *b = a + n * n, *product = b + n * n;
  for (int i = 0; i < 2 * n * n; i++) words[i] = next();
  for (int row = 0; row < n; row++) {
    for (int column = 0; column < n; column++) {
      uint32_t sum = 0;
      for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + column];
      product[row * n + column] = sum;
    }
  }
  return product[77];
}

uint32_t sieve(void) {
  enum { n = 60000 };
  uint32_t primes = 0;
  for (int i = 0; i < n; i++) bytes[i] = 1;
  for (int i = 2; i < n; i++) {
    if (!bytes[i]) continue;
    primes++;
    for (int multiple = 2 * i; multiple < n; multiple += i) bytes[multiple] = 0;
  }
  return primes;
}

void _start(void) {
  volatile uint32_t result = 0;
  for (int round = 0; round < ROUNDS; round++) result += KERNEL();
#ifdef __riscv
  __asm__ volatile("mv a0, %0\n li a7, 93\n ecall" : : "r"(result & 0) : "a0", "a7");
#else
  __asm__ volatile("mr 3, %0\n li 0, 1\n sc" : : "r"(result & 0) : "r0", "r3");
#endif
}

// Runs a kernel's IR on the CPU, with a function for each AMDGPU intrinsic and an interpreter for
// the markers' asm. Usage: machine KERNEL WAVE_SIZE ARGUMENT
//
// There are two workgroups, on compute units 0 and 2. Each work-item is a coroutine, and sees
// itself as the only active lane of its wave. For the watched ones this prints
//   word GROUP THREAD TIME VALUE IS_IMMEDIATE
//   barrier GROUP THREAD
// and at the end `output ADDRESS` and a `result INDEX BITS` for each word written there.

#include <dlfcn.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

enum { GROUPS = 2, THREADS = 64, WORDS = 1024, STACK = 1 << 16 };

static float a[WORDS], b[WORDS];
static uint32_t output[WORDS];
static void (*kernel)(float *, float *, uint32_t *, uint32_t);
static uint32_t argument, wave_size, group, thread, cycles;
static ucontext_t scheduler, contexts[THREADS];
static bool finished[THREADS];

static bool watched(void) { return thread == 0 || thread == 37; }
static uint32_t lane(void) { return thread % wave_size; }
static void wait_for_group(void) { swapcontext(&contexts[thread], &scheduler); }

static void fail(const char *what, const char *detail) {
  fprintf(stderr, "%s: %s\n", what, detail);
  exit(1);
}

static void send(uint32_t word, bool immediate) {
  if (watched())
    printf("word %u %u %u %u %d\n", group, thread, cycles += 40, word, immediate);
}

#define INTRINSIC(result, function, name, ...)                                                     \
  result function(__VA_ARGS__) __asm__("amdgcn." name);                                            \
  result function(__VA_ARGS__)

INTRINSIC(uint32_t, thread_id, "workitem.id.x", void) { return thread; }
INTRINSIC(uint32_t, group_id, "workgroup.id.x", void) { return group; }
INTRINSIC(void, sched_barrier, "sched.barrier", uint32_t mask) {}
INTRINSIC(void, wave_barrier, "wave.barrier", void) {}
INTRINSIC(void, trace, "s.ttracedata", uint32_t word) { send(word, false); }
INTRINSIC(void, trace_immediate, "s.ttracedata.imm", uint16_t word) { send(word & 0xFF, true); }
INTRINSIC(uint32_t, first_lane, "readfirstlane.i32", uint32_t value) { return value; }
INTRINSIC(uint64_t, read_cycles, "readcyclecounter", void) { return cycles; }

INTRINSIC(uint32_t, read_lane, "readlane.i32", uint32_t value, uint32_t from) {
  return from == lane() ? value : 0xDEADBEEF;
}

INTRINSIC(void, barrier, "s.barrier", void) {
  if (watched())
    printf("barrier %u %u\n", group, thread);
  wait_for_group();
}

INTRINSIC(uint32_t, permute, "ds.bpermute", uint32_t address, uint32_t value) {
  static uint32_t offered[THREADS];
  offered[thread] = value;
  wait_for_group();
  value = offered[thread - lane() + address / 4 % wave_size];
  wait_for_group();
  return value;
}

INTRINSIC(uint32_t, get_register, "s.getreg", uint32_t operand) {
  uint32_t cu = group * 2, whole = 0;
  switch (operand & 63) {
  case 4: whole = cu << 8; break;   // HW_ID
  case 23: whole = cu << 10; break; // HW_ID1
  case 24: break;                   // HW_ID2
  case 29: whole = cycles; break;   // SHADER_CYCLES_LO
  default: fail("s_getreg", "unknown register");
  }
  return whole >> (operand >> 6 & 31) & ((2ull << (operand >> 11)) - 1);
}

// A buffer descriptor is just its base address.
INTRINSIC(char *, make_buffer, "make.buffer.rsrc.p8.p0", char *base) { return base; }
INTRINSIC(char *, make_global_buffer, "make.buffer.rsrc.p8.p1", char *base) { return base; }

INTRINSIC(uint32_t, buffer_load, "raw.ptr.buffer.load.i32", char *base, uint32_t v, uint32_t s) {
  return *(uint32_t *)(base + v + s);
}

INTRINSIC(void, buffer_store, "raw.ptr.buffer.store.i32", uint32_t value, char *base, uint32_t v,
          uint32_t s) {
  *(uint32_t *)(base + v + s) = value;
}

// Runs asm that has one instruction a line. `$n` is operand n.
uint32_t run_asm(const char *text, uint32_t zero, uint32_t one, uint32_t two) {
  const uint32_t operands[] = {zero, one, two};
  const uint64_t exec = 1ull << lane();
  uint32_t m0 = 0xDEADBEEF, n, skip = 0;
  bool scc = false;
  for (char line[80]; watched() && sscanf(text, " %79[^\n]%n", line, (int *)&n) == 1;) {
    text += n;
    if (skip > 0 && strstr(line, "s_mov_b32"))
      fail("a jump counts words, and this may take two", line);
    else if (skip > 0)
      --skip;
    else if (sscanf(line, "s_mov_b32 m0, $%u", &n) == 1)
      m0 = operands[n];
    else if (!strcmp(line, "s_mov_b32 m0, exec_lo"))
      m0 = exec;
    else if (!strcmp(line, "s_mov_b32 m0, exec_hi"))
      m0 = exec >> 32;
    else if (sscanf(line, "s_cmp_lg_u32 $%u, 0", &n) == 1)
      scc = operands[n] != 0;
    else if (sscanf(line, "s_cbranch_scc0 %u", &n) == 1)
      skip = scc ? 0 : n;
    else if (sscanf(line, "s_ttracedata_imm $%u", &n) == 1)
      send(operands[n] & 0xFF, true);
    else if (!strcmp(line, "s_ttracedata"))
      send(m0, false);
    else if (sscanf(line, "s_nop %u", &n) != 1)
      fail("unknown instruction", line);
  }
  if (skip > 0)
    fail("asm", "a jump leaves the statement");
  return m0;
}

static void work_item(void) {
  kernel(a, b, output, argument);
  finished[thread] = true;
}

static void run_group(void) {
  static char stacks[THREADS][STACK];
  for (thread = 0; thread < THREADS; ++thread) {
    getcontext(&contexts[thread]);
    contexts[thread].uc_stack = (stack_t){.ss_sp = stacks[thread], .ss_size = STACK};
    contexts[thread].uc_link = &scheduler;
    makecontext(&contexts[thread], work_item, 0);
    finished[thread] = false;
  }
  while (memchr(finished, false, THREADS))
    for (thread = 0; thread < THREADS; ++thread)
      if (!finished[thread])
        swapcontext(&scheduler, &contexts[thread]);
}

int main(int count, char **arguments) {
  if (count != 4 || !(kernel = dlsym(RTLD_DEFAULT, arguments[1])))
    fail("usage", "machine KERNEL WAVE_SIZE ARGUMENT");
  wave_size = atoi(arguments[2]);
  argument = atoi(arguments[3]);
  for (int i = 0; i < WORDS; ++i) {
    a[i] = i % 13;
    b[i] = i % 5 - 2;
  }
  for (group = 0; group < GROUPS; ++group)
    run_group();
  printf("output %ju\n", (uintmax_t)(uintptr_t)output);
  for (int i = 0; i < WORDS; ++i)
    if (output[i] != 0)
      printf("result %d %u\n", i, output[i]);
}

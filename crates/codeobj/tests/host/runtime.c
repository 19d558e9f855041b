// Stands in for the HIP runtime, and prints each registration with the addresses of the file.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <link.h>
#include <stdio.h>

struct wrapper {
  unsigned magic, version;
  const char *bundle;
};

static unsigned long unbiased(const void *address) {
  Dl_info info;
  struct link_map *map;
  dladdr1(address, &info, (void **)&map, RTLD_DL_LINKMAP);
  return (unsigned long)address - map->l_addr;
}

void *__hipRegisterFatBinary(struct wrapper *wrapper) { return wrapper; }

// The tests' bundles are the name of their unit.
void __hipRegisterFunction(struct wrapper *module, void **key, const char *name) {
  printf("%.5s %s %lx %lx\n", module->bundle, name, unbiased(key), unbiased(*key));
}

void __hipRegisterVar(void) {}
void __hipUnregisterFatBinary(void) {}
void __hipPushCallConfiguration(void) {}
void __hipPopCallConfiguration(void) {}
void hipLaunchKernel(void) {}

int main(void) {}

#pragma once

#include "llvm/ADT/StringRef.h"

// A borrowed string: `Text` in src/shim.rs.
struct Text {
  const char *Data;
  size_t Size;

  operator llvm::StringRef() const { return {Data, Size}; }
  static Text of(llvm::StringRef String) { return {String.data(), String.size()}; }
};

// For sources that include AMD's C++ header by its path.
#pragma once

#include <cstdint>

#include "../../gfxkit/sqtt.h"

/* For sources that include AMD's C header by its path. */
#pragma once

#include <stdint.h>

#include "../gfxkit/sqtt.h"

#define AMD_SQTT_MARKER_FLAG_EXIT_PREV SQTT_FLAG_EXIT_PREV
#define AMD_SQTT_MARKER_FLAG_ENTER SQTT_FLAG_ENTER

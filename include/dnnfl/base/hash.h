/* xxHash, compiled into its callers so that short keys are fast. */
#ifndef DNNFL_BASE_HASH_H
#define DNNFL_BASE_HASH_H

#ifndef __clang_analyzer__
#define XXH_INLINE_ALL
#endif
#include <xxhash.h>

#endif

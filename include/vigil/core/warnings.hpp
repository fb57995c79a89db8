// Each of the headers that users include wraps its own includes in these.
//
// g++ takes a local of a generic lambda there to shadow a global, such as `side`, that the user declares afterwards.
#pragma once

#if defined(__clang__)
#define VIGIL_HEADERS_BEGIN
#define VIGIL_HEADERS_END
#else
#define VIGIL_HEADERS_BEGIN _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wshadow\"")
#define VIGIL_HEADERS_END _Pragma("GCC diagnostic pop")
#endif

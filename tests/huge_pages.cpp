// Preloaded into g++ by cmake/VigilQuickCompile.cmake. Its garbage collector maps its own memory, two megabytes at a
// time, so no malloc can ask for huge pages on its behalf.
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstddef>

extern "C" void* mmap(void* address, std::size_t bytes, int protection, int flags, int file, off_t offset) noexcept {
    constexpr std::size_t huge_page = std::size_t{2} << 20U;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    auto* const mapped = reinterpret_cast<void*>(syscall(SYS_mmap, address, bytes, protection, flags, file, offset));
    if (mapped != MAP_FAILED && (flags & MAP_ANONYMOUS) != 0 && bytes >= huge_page)
        madvise(mapped, bytes, MADV_HUGEPAGE);
    return mapped;
}

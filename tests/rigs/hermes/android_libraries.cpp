// Stands in for what Hermes imports from Android's libraries and glibc lacks.

#include <unistd.h>

#include <cerrno>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <string>

namespace {

[[noreturn]] void unsupported(const char* what) {
  std::fprintf(stderr, "Hermes used %s, which this rig does not have.\n", what);
  std::abort();
}

// The numbers that bionic's sysconf takes.
enum { kPagesize = 39, kPageSize = 40, kProcessorsConfigured = 96, kProcessorsOnline = 97 };

}  // namespace

extern "C" {

// bionic's three standard streams before Android 6.
char __sF[3 * 152];

int* __errno() { return &errno; }
const char* __strchr_chk(const char* text, int letter, size_t) { return std::strchr(text, letter); }
size_t __strlen_chk(const char* text, size_t) { return std::strlen(text); }
ssize_t __write_chk(int file, const void* bytes, size_t size, size_t) {
  return write(file, bytes, size);
}
int __android_log_vprint(int, const char*, const char* format, va_list arguments) {
  return std::vfprintf(stderr, format, arguments);
}

// glibc has the rest too, but with other constants or larger structures. import_table.py gives
// these imports a capital letter.

long Sysconf(int name) {
  if (name == kPagesize || name == kPageSize) return getpagesize();
  const bool is_count = name == kProcessorsConfigured || name == kProcessorsOnline;
  return is_count ? sysconf(_SC_NPROCESSORS_ONLN) : -1;
}
int Sigemptyset(long* set) {
  *set = 0;
  return 0;
}
int Sigfillset(long* set) {
  *set = -1;
  return 0;
}
int Pthread_sigmask() { return 0; }
void Sigaction() { unsupported("the sampling profiler"); }
void Sem_init() { unsupported("the sampling profiler"); }
void Sem_post() { unsupported("the sampling profiler"); }
void Sem_wait() { unsupported("the sampling profiler"); }
void Sem_destroy() { unsupported("the sampling profiler"); }

}  // extern "C"

// There is no Java VM. Attaching a thread to it does nothing, and any other use ends the program.
namespace facebook::jni {

struct ThreadScope {
  ThreadScope();
  ~ThreadScope();
  static void WithClassLoader(std::function<void()>&& body);
};
struct Environment {
  static void* current();
};
struct JString {
  std::string toStdString() const;
  std::u16string toU16String() const;
};

ThreadScope::ThreadScope() = default;
ThreadScope::~ThreadScope() = default;
void ThreadScope::WithClassLoader(std::function<void()>&& body) { body(); }

void* Environment::current() { unsupported("Java"); }
std::string JString::toStdString() const { unsupported("Java"); }
std::u16string JString::toU16String() const { unsupported("Java"); }
void findClassLocal(const char*) { unsupported("Java"); }
void findClassStatic(const char*) { unsupported("Java"); }
void throwCppExceptionIf(bool) { unsupported("Java"); }
void throwNewJavaException(const char*, const char*) { unsupported("Java"); }
void throwPendingJniExceptionAsCppException() { unsupported("Java"); }

}  // namespace facebook::jni

// Turns the non-fragile class records that ARC needs into the fragile ones that GCC's libobjc
// loads. Link with -Wl,--wrap=__objc_exec_class. A class may descend only from NSObject and from
// the program's own classes.

#include <search.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { kFragileModuleVersion = 8, kFragileProtocolVersion = 2, kNonFragileClassFlag = 0x10 };

struct Ivars {
  int count;
  struct {
    const char *name;
    const char *type;
    int offset;
  } items[];
};

struct Protocols {
  void *next;
  long count;
  struct ProtocolRecord {
    long version;
    const char *name;
    struct Protocols *adopted;
  } *items[];
};

struct ClassRecord {
  struct ClassRecord *metaclass;
  const char *superName;
  const char *name;
  long version;
  long flags;
  // Until it is laid out, minus the size of the class's own ivars.
  long size;
  struct Ivars *ivars;
  void *methods, *dispatchTable, *subclasses, *sibling;
  struct Protocols *protocols;
  void *collectorType;
  long abiVersion;
  int **ivarOffsets;
};

struct CategoryRecord {
  const char *name, *className;
  void *methods, *classMethods;
  struct Protocols *protocols;
};

struct Symbols {
  long selectorCount;
  void *selectors;
  unsigned short classCount, categoryCount;
  void *classesThenCategories[];
};

struct Module {
  long version;
  long size;
  const char *name;
  struct Symbols *symbols;
};

void __real___objc_exec_class(struct Module *module);

static void *laidOut;
static struct Module **waiting;
static size_t waitingCount;

static int compareNames(const void *a, const void *b) {
  return strcmp(((const struct ClassRecord *)a)->name, ((const struct ClassRecord *)b)->name);
}

static void makeFragile(struct Protocols *protocols) {
  for (long i = 0; protocols != NULL && i < protocols->count; i++) {
    if (protocols->items[i]->version == kFragileProtocolVersion) continue;
    protocols->items[i]->version = kFragileProtocolVersion;
    makeFragile(protocols->items[i]->adopted);
  }
}

// False while the superclass's size is not known.
static bool layOut(struct ClassRecord *record) {
  if (record->size > 0) return true;
  long start = sizeof(void *);
  if (strcmp(record->superName, "NSObject") != 0) {
    const struct ClassRecord wanted = {.name = record->superName};
    struct ClassRecord **parent = tfind(&wanted, &laidOut, compareNames);
    if (parent == NULL) return false;
    start = ((*parent)->size + 7) / 8 * 8;
  }
  record->flags &= ~kNonFragileClassFlag;
  record->metaclass->flags &= ~kNonFragileClassFlag;
  record->size = start - record->size;
  for (int i = 0; record->ivars != NULL && i < record->ivars->count; i++) {
    *record->ivarOffsets[i] = record->ivars->items[i].offset += (int)start;
  }
  makeFragile(record->protocols);
  tsearch(record, &laidOut, compareNames);
  return true;
}

static bool load(struct Module *module) {
  struct Symbols *symbols = module->symbols;
  for (int i = 0; i < symbols->classCount; i++) {
    if (!layOut(symbols->classesThenCategories[i])) return false;
  }
  for (int i = 0; i < symbols->categoryCount; i++) {
    struct CategoryRecord *category = symbols->classesThenCategories[symbols->classCount + i];
    makeFragile(category->protocols);
  }
  module->version = kFragileModuleVersion;
  module->size = sizeof *module;
  __real___objc_exec_class(module);
  return true;
}

void __wrap___objc_exec_class(struct Module *module) {
  if (module->version <= kFragileModuleVersion) {
    __real___objc_exec_class(module);
    return;
  }
  waiting = realloc(waiting, (waitingCount + 1) * sizeof *waiting);
  waiting[waitingCount++] = module;
  for (size_t i = 0; i < waitingCount;) {
    if (load(waiting[i])) {
      waiting[i] = waiting[--waitingCount];
      i = 0;
    } else {
      i++;
    }
  }
}

#include "host.h"

void host::start_app(facebook::jsi::Runtime&,
                     const std::shared_ptr<facebook::react::CallInvoker>&) {}

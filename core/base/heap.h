#pragma once

namespace sdkgen_core {

// Asks the C library to give its freed pages back to the system, where it has a call for that.
// Tensors do not depend on it. It is for what ONNX Runtime's graph and optimizer leave behind.
void trim_heap();
// The same for the free pages between blocks in use. It is quick, and works from any thread.
void trim_holes_in_heap();

}  // namespace sdkgen_core

// Stands in for a private header of ICU, which libicu-dev leaves out.
#pragma once

#define U_ICUDATA_CURR U_ICUDATA_NAME "-curr"

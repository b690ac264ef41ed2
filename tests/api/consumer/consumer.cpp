#include <cogmap/cogmap.h>

#include <cstdio>

int main()
{
    std::puts(cogmap_version());
    return cogmap_abi_version() != COGMAP_ABI_VERSION;
}

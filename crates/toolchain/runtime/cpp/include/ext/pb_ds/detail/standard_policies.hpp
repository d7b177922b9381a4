// GCC parts the policies from the containers. Here one header has both.

#include <ext/pb_ds/assoc_container.hpp>

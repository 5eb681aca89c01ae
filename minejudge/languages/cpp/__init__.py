"""C++. `driver.cpp` is linked with each solution, and speaks the protocol."""

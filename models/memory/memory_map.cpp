#include "bytelane/memory/memory_map.hpp"

namespace bytelane {

namespace {

template <typename T>
std::shared_ptr<T> borrowed(T& object) {
  return {std::shared_ptr<T>(), &object};
}

}  // namespace

MemoryMap::MemoryMap(const BusConfig& bus_config, MemoryTiming& timing, SparseStore& cells)
    : MemoryMap(
          bus_config,
          {"main", {0, cells.capacity()}, cells.capacity(), borrowed(timing), borrowed(cells)}) {}

MemoryMap MemoryMap::fork() const {
  MemoryMap copy = *this;
  const auto detach = [](MappedMemory& memory) {
    memory.timing = memory.timing->fork();
    memory.cells = nullptr;
  };
  detach(copy.main);
  for (MappedMemory& other : copy.others) detach(other);
  return copy;
}

}  // namespace bytelane

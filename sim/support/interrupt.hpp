#pragma once

namespace bytelane {

inline constexpr const char* kInterrupted = "interrupted";

/// From now on Ctrl-C only sets a flag, and ends any wait for input.
void catch_interrupt();
bool was_interrupted();
/// Throws if Ctrl-C was pressed, so that the work ends in good order.
void stop_if_interrupted();

}  // namespace bytelane

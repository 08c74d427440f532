#pragma once

#include "bytelane/memory/dram/standards/ddr3.hpp"
#include "bytelane/memory/dram/standards/ddr4.hpp"
#include "bytelane/memory/dram/standards/sdr.hpp"

namespace bytelane {

inline constexpr std::array kStandards{&standards::sdr::kStandard, &standards::ddr3::kStandard,
                                       &standards::ddr4::kStandard};

}  // namespace bytelane

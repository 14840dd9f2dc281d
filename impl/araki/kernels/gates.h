// A layer's gates on one chunk of shared slots. sharing.h holds the plain twin.
#pragma once

#include "araki/boolean_server.h"
#include "circuit/schedule.h"

namespace reprise::araki::kernels {

using Slots = Share<std::span<Slice>>;

void run_linear(Isa isa, std::span<const circuit::Step> steps, const Slots& slots);

// XORs x_i y_i ^ a_i b_i of each AND into r.
void add_products(Isa isa, std::span<const circuit::Step> ands, const Slots& slots, Slice* r);

void store_products(Isa isa, std::span<const circuit::Step> ands, AndResults products,
                    const Slots& slots);

}  // namespace reprise::araki::kernels

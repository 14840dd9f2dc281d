// Points whose coordinates are shared (Algorithms 2 and 3), and points that are shared in the
// exponent.
//
// Each function takes one lane for each point, and has ShamirMpc's security. Only the two that say
// so open anything.
#pragma once

#include "threshold/curve.h"
#include "threshold/shamir_mpc.h"

namespace reprise::threshold {

// Homogeneous coordinates, so that no addition needs an inversion. Each inversion opens a value,
// and so would need a check before it. The shared z is also the flag of the identity.
struct SharedPoints {
  Shares<BaseField> x;
  Shares<BaseField> y;
  Shares<BaseField> z;

  static SharedPoints of(std::span<const Point> points);
  SharedPoints operator-() const { return {x, -y, z}; }
};

// Algorithm 2, the baseline: each lane's shared factor times its public point.
SharedPoints double_and_add(ShamirMpc<BaseField>& mpc, const SharedBits<BaseField>& factors,
                            std::span<const Point> points);

// Algorithm 3 needs 3 * 2^bits to be below the group's order.
constexpr size_t kMostFactorBits = 254;

// Algorithm 3: each lane's shared factor, of 2 to kMostFactorBits bits, times its public point.
SharedPoints multiply_points(ShamirMpc<BaseField>& mpc, const SharedBits<BaseField>& factors,
                             std::span<const Point> points);

// Any two points, the identity included.
SharedPoints add_points(ShamirMpc<BaseField>& mpc, const SharedPoints& a, const SharedPoints& b);

std::vector<Point> open_points(ShamirMpc<BaseField>& mpc, const SharedPoints& points);

// The points of which these are this party's Shamir shares. All n shares of each must fit.
std::vector<Point> open_in_exponent(ShamirMpc<ScalarField>& mpc, std::span<const Point> shares);

}  // namespace reprise::threshold

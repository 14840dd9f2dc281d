#include "threshold/shared_points.h"

namespace reprise::threshold {
namespace {

using Coordinate = Shares<BaseField>;

// Entry i has 2^i P for each lane's P.
std::vector<std::vector<Point>> powers_of_two(std::span<const Point> points, size_t count) {
  std::vector<std::vector<Point>> powers(count);
  for (const Point& point : points) {
    const std::vector<Point> doubled = doublings(point, count);
    for (size_t i = 0; i < count; ++i) powers[i].push_back(doubled[i]);
  }
  return powers;
}

// Line 6 of Algorithm 3: adds `twice` where the bit is set and `once` elsewhere. By Theorem 2 the
// two points always differ in x, so this is the chord's formula alone: ten products, three rounds.
SharedPoints add_either(ShamirMpc<BaseField>& mpc, const SharedPoints& sum, const Coordinate& bit,
                        const SharedPoints& once, const SharedPoints& twice) {
  // slope = rise / run, x3 = slope^2 - x1 - x2 and y3 = slope (x1 - x3) - y1, all over run^3 z
  const Coordinate z_if_set = mpc.multiply(bit * sum.z);
  const Coordinate z_if_clear = sum.z - z_if_set;
  const Coordinate rise = scaled(z_if_set, twice.y) + scaled(z_if_clear, once.y) - sum.y;
  const Coordinate run = scaled(z_if_set, twice.x) + scaled(z_if_clear, once.x) - sum.x;
  const Coordinate both_x = run + sum.x + sum.x;
  const auto [rise_squared, run_squared, rise_z, run_z, for_x, for_y] =
      mpc.multiply_each(rise * rise, run * run, rise * sum.z, run * sum.z, run * both_x,
                        rise * (both_x + sum.x) + run * -sum.y);
  auto [x, y, z] =
      mpc.multiply_each(rise_squared * run_z + run_squared * -for_x,
                        run_squared * for_y + rise_squared * -rise_z, run_squared * run_z);
  return {std::move(x), std::move(y), std::move(z)};
}

}  // namespace

SharedPoints SharedPoints::of(std::span<const Point> points) {
  SharedPoints result;
  for (const Point& point : points) {
    const Projective coordinates = Projective::of(point);
    result.x.push_back(coordinates.x);
    result.y.push_back(coordinates.y);
    result.z.push_back(coordinates.z);
  }
  return result;
}

// Algorithm 2: X = X + mux(b_i, 2^i P, O). The points are public, so the choice is linear in b_i.
// Any of the five cases of addition may arise, so each is complete: nine products, two rounds.
SharedPoints double_and_add(ShamirMpc<BaseField>& mpc, const SharedBits<BaseField>& factors,
                            std::span<const Point> points) {
  const BaseField one = BaseField::of(1);
  const std::vector<std::vector<Point>> powers = powers_of_two(points, factors.size());
  SharedPoints sum = SharedPoints::of(std::vector<Point>(points.size()));
  for (size_t i = 0; i < factors.size(); ++i) {
    const Coordinate& bit = factors[i];
    const SharedPoints t = SharedPoints::of(powers[i]);
    sum = add_points(mpc, sum, {scaled(bit, t.x), scaled(bit, t.y) - bit + one, scaled(bit, t.z)});
  }
  return sum;
}

// Algorithm 3. For the bits b_i of k, S = 2^l P + the sum of (1 + b_i) 2^i P = k P + (2^(l+1) - 1)
// P. The public excess is taken off at the end.
SharedPoints multiply_points(ShamirMpc<BaseField>& mpc, const SharedBits<BaseField>& factors,
                             std::span<const Point> points) {
  const size_t length = factors.size();
  if (length < 2 || length > kMostFactorBits) throw std::logic_error("outside Theorem 2");
  const std::vector<std::vector<Point>> powers = powers_of_two(points, length + 2);

  SharedPoints sum = SharedPoints::of(powers[length]);
  for (size_t i = 0; i < length; ++i) {
    sum = add_either(mpc, sum, factors[i], SharedPoints::of(powers[i]),
                     SharedPoints::of(powers[i + 1]));
  }

  std::vector<Projective> excess(points.size());
  for (size_t lane = 0; lane < points.size(); ++lane) {
    excess[lane] = Projective::of(powers[length + 1][lane]) - Projective::of(points[lane]);
  }
  // Theorem 2 does not cover this one: a factor of zero gives the identity.
  return add_points(mpc, sum, -SharedPoints::of(to_affine(excess)));
}

SharedPoints add_points(ShamirMpc<BaseField>& mpc, const SharedPoints& a, const SharedPoints& b) {
  return complete_sum(a, b, [&](const auto&... gates) { return mpc.multiply_each(gates...); });
}

std::vector<Point> open_points(ShamirMpc<BaseField>& mpc, const SharedPoints& points) {
  // The coordinates' common factor depends on how they were computed, so it is divided out first.
  const Coordinate scale = mpc.invert(points.z);
  auto [x, y] = mpc.multiply_each(points.x * scale, points.y * scale);
  append(x, y);
  const Values<BaseField> opened = mpc.open(x);
  std::vector<Point> result(y.size());
  for (size_t i = 0; i < result.size(); ++i) result[i] = {opened[i], opened[result.size() + i]};
  return result;
}

// Interpolation is linear, so the points f(i + 1) G give f(0) G.
std::vector<Point> open_in_exponent(ShamirMpc<ScalarField>& mpc, std::span<const Point> shares) {
  mpc.verify();
  std::vector<CompressedPoint> own(shares.size());
  for (size_t i = 0; i < own.size(); ++i) own[i] = compress(shares[i]);
  const std::vector<uint8_t> messages = publish_shares(mpc.mesh(), mutable_bytes_of(own));

  std::vector<Projective> opened(shares.size());
  std::vector<Projective> all_shares(mpc.parties());
  bool fits = true;
  for (size_t i = 0; i < opened.size(); ++i) {
    for (size_t party = 0; party < all_shares.size(); ++party) {
      const std::optional<Point> share = parse_point(
          {&messages[(party * own.size() + i) * sizeof(CompressedPoint)], sizeof(CompressedPoint)});
      fits &= share.has_value();
      all_shares[party] = Projective::of(share.value_or(Point()));
    }
    opened[i] = reconstruct<Projective>(all_shares, fits);
  }
  enforce(Check::kOpening, fits);
  return to_affine(opened);
}

}  // namespace reprise::threshold

// Crumple: metres, right-handed, Y up, +z forward, +x left.
// Unreal: centimetres, left-handed, Z up, +X forward, +Y right.
#pragma once

#include <array>
#include <cmath>

namespace Crumple
{
using FTriple = std::array<double, 3>;
/** A quaternion: x, y, z, w. */
using FTurn = std::array<double, 4>;

inline constexpr double CentimetresPerMetre = 100;

inline FTriple Scaled(const FTriple& Value, double Factor) { return {Value[0] * Factor, Value[1] * Factor, Value[2] * Factor}; }
inline FTriple Add(const FTriple& A, const FTriple& B) { return {A[0] + B[0], A[1] + B[1], A[2] + B[2]}; }
inline FTriple Subtract(const FTriple& A, const FTriple& B) { return Add(A, Scaled(B, -1)); }
inline double Dot(const FTriple& A, const FTriple& B) { return A[0] * B[0] + A[1] * B[1] + A[2] * B[2]; }
inline FTriple Cross(const FTriple& A, const FTriple& B) { return {A[1] * B[2] - A[2] * B[1], A[2] * B[0] - A[0] * B[2], A[0] * B[1] - A[1] * B[0]}; }
inline FTriple Normalised(const FTriple& Value) { return Dot(Value, Value) > 0 ? Scaled(Value, 1 / std::sqrt(Dot(Value, Value))) : Value; }

namespace ToUnreal
{
inline FTriple Direction(const FTriple& Value) { return {Value[2], -Value[0], Value[1]}; }
/** Also for velocities and impulses. */
inline FTriple Position(const FTriple& Value) { return Scaled(Direction(Value), CentimetresPerMetre); }
inline FTriple Size(const FTriple& Value) { return Scaled({Value[2], Value[0], Value[1]}, CentimetresPerMetre); }
/** An angular velocity, or an axis of rotation. A mirror reverses the sense of a turn. */
inline FTriple Spin(const FTriple& Value) { return Scaled(Direction(Value), -1); }
inline FTurn Rotation(const FTurn& Value) { return {-Value[2], Value[0], -Value[1], Value[3]}; }
}

namespace FromUnreal
{
inline FTriple Direction(const FTriple& Value) { return {-Value[1], Value[2], Value[0]}; }
inline FTriple Position(const FTriple& Value) { return Scaled(Direction(Value), 1 / CentimetresPerMetre); }
inline FTriple Size(const FTriple& Value) { return Scaled({Value[1], Value[2], Value[0]}, 1 / CentimetresPerMetre); }
inline FTriple Spin(const FTriple& Value) { return Scaled(Direction(Value), -1); }
inline FTurn Rotation(const FTurn& Value) { return {Value[1], -Value[2], -Value[0], Value[3]}; }
}
}

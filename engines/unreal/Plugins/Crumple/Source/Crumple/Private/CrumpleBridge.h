// Between the client's plain types and Unreal's.
#pragma once

#include "CoreMinimal.h"
#include "CrumpleClient/Model.h"

class UProceduralMeshComponent;
class USceneComponent;

DECLARE_LOG_CATEGORY_EXTERN(LogCrumple, Log, All);

namespace Crumple
{
inline std::string Narrow(const FString& Value) { return TCHAR_TO_UTF8(*Value); }
inline FString Wide(const std::string& Value) { return UTF8_TO_TCHAR(Value.c_str()); }
inline FVector Vector(const FTriple& Value) { return FVector(Value[0], Value[1], Value[2]); }
inline FTriple Triple(const FVector& Value) { return {Value.X, Value.Y, Value.Z}; }

inline FVector InUnreal(const FTriple& Metres) { return Vector(ToUnreal::Position(Metres)); }
inline FTriple InCrumple(const FVector& Centimetres) { return FromUnreal::Position(Triple(Centimetres)); }
inline FTurn InCrumple(const FQuat& Turn) { return FromUnreal::Rotation({Turn.X, Turn.Y, Turn.Z, Turn.W}); }

inline FTransform InUnreal(const FTriple& Metres, const FTurn& Rotation)
{
	const FTurn Turn = ToUnreal::Rotation(Rotation);
	// Frames carry rounded numbers.
	return FTransform(FQuat(Turn[0], Turn[1], Turn[2], Turn[3]).GetNormalized(), InUnreal(Metres));
}

FString PluginPath(const FString& Relative);
UProceduralMeshComponent* AddMesh(USceneComponent* Parent);
/** With all that is attached below it. */
void DestroyTree(USceneComponent* Root);
}

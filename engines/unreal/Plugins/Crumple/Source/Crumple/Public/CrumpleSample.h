// A playable game in any empty level: choose CrumpleSampleGameMode, and press Play.
#pragma once

#include "CoreMinimal.h"
#include "GameFramework/GameModeBase.h"
#include "GameFramework/Pawn.h"

#include "CrumpleSample.generated.h"

class ACrumpleWorld;

/** A chase camera that passes the keys and the gamepad on to the player's vehicle. */
UCLASS()
class CRUMPLE_API ACrumpleSamplePawn : public APawn
{
	GENERATED_BODY()

public:
	ACrumpleSamplePawn();
	virtual void Tick(float DeltaSeconds) override;

private:
	void ReadControls(ACrumpleWorld& WorldActor) const;
};

/** Adds a sun, a sky and a CrumpleWorld, where the level has none. */
UCLASS()
class CRUMPLE_API ACrumpleSampleGameMode : public AGameModeBase
{
	GENERATED_BODY()

public:
	ACrumpleSampleGameMode();
	virtual void StartPlay() override;
};

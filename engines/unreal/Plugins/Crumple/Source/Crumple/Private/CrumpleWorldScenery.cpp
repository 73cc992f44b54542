// What the server shows in the level.
#include "CrumpleBridge.h"
#include "CrumpleVehicleComponent.h"
#include "CrumpleWorld.h"
#include "Engine/World.h"
#include "ProceduralMeshComponent.h"

using Crumple::InUnreal;
using Crumple::Wide;

void ACrumpleWorld::ShowScene(const Crumple::FScene& Scene)
{
	for (const Crumple::FActor& Actor : Scene.Actors) ShowActor(Actor);
	for (const auto& Drawn : Scenery) Crumple::DestroyTree(Drawn.Value);
	Scenery.Empty();
	const bool bDraws = bDrawScenery && !bHostPhysics;
	ShowLevel(bDraws && Scene.Landscape.Level ? &*Scene.Landscape.Level : nullptr);
	if (!bDraws) return;
	for (const Crumple::FSolid& Solid : Scene.Solids) ShowSolid(Solid);
	if (Scene.bSpace) return;
	const FLinearColor Earth(0.16f, 0.12f, 0.08f);
	UProceduralMeshComponent* Ground = Crumple::AddMesh(RootComponent);
	AddSection(Ground, Crumple::GroundMesh(Scene.Terrain), Earth);
	Ground->SetWorldTransform(FTransform::Identity);
	Scenery.Add(FString(), Ground);
}

void ACrumpleWorld::ShowLevel(const Crumple::FLevelModel* Level)
{
	if (!Level || Level->Model != LevelModel)
	{
		Crumple::DestroyTree(LevelRoot);
		LevelRoot = Level ? Crumple::AddMesh(RootComponent) : nullptr;
		LevelModel = Level ? Level->Model : std::string();
		if (!Level) return;
		LoadModel(Level->Model, LevelRoot, [this](const Crumple::FModelData* Model)
		{
			if (Model) BuildModel(*Model, LevelRoot, nullptr);
			else LevelModel.clear();  // The next scene tries again.
		});
	}
	FTransform Place = InUnreal(Level->Offset, Crumple::LevelRotation(*Level));
	Place.SetScale3D(FVector(Level->Scale));
	LevelRoot->SetWorldTransform(Place);
}

void ACrumpleWorld::ShowSolid(const Crumple::FSolid& Solid)
{
	const FLinearColor Concrete(0.45f, 0.45f, 0.43f), Loose(0.8f, 0.3f, 0.04f), Colour = Solid.bFixed ? Concrete : Loose;
	UProceduralMeshComponent* Mesh = Crumple::AddMesh(RootComponent);
	AddSection(Mesh, Crumple::SolidMesh(Solid.Size, Solid.Shape == "ramp"), Colour);
	Mesh->SetWorldTransform(InUnreal(Solid.At, Solid.Rotation));
	Scenery.Add(Wide(Solid.Id), Mesh);
	if (!Solid.Model) return;
	LoadModel(*Solid.Model, Mesh, [this, Mesh, Colour, Size = Crumple::Vector(Crumple::ToUnreal::Size(Solid.Size))](const Crumple::FModelData* Model)
	{
		if (!Model) return;
		const FVector Scale = Size / Crumple::Vector(Model->Size);
		Mesh->ClearAllMeshSections();
		BuildModel(*Model, Mesh, &Colour)[0]->SetRelativeTransform(FTransform(FQuat::Identity, -Crumple::Vector(Model->Origin) * Scale, Scale));
	});
}

void ACrumpleWorld::ShowActor(const Crumple::FActor& Actor)
{
	UCrumpleVehicleComponent* Vehicle = FindVehicle(Wide(Actor.Id));
	if (!Vehicle)
	{
		if (bHostPhysics || SpawnsInFlight > 0 || !VehicleClass) return;
		FActorSpawnParameters Parameters;
		Parameters.SpawnCollisionHandlingOverride = ESpawnActorCollisionHandlingMethod::AlwaysSpawn;
		AActor* Spawned = GetWorld()->SpawnActor<AActor>(VehicleClass, FTransform::Identity, Parameters);
		if (!Spawned) return;
		SpawnedActors.Add(Wide(Actor.Id), Spawned);
		Vehicle = Spawned->FindComponentByClass<UCrumpleVehicleComponent>();
		if (!Vehicle)
		{
			Vehicle = NewObject<UCrumpleVehicleComponent>(Spawned);
			if (Spawned->GetRootComponent()) Vehicle->SetupAttachment(Spawned->GetRootComponent());
			else Spawned->SetRootComponent(Vehicle);
			Vehicle->RegisterComponent();
		}
		Vehicle->Entity = Wide(Actor.Id);
	}
	Vehicle->ShowActor(Actor, *this);
}

void ACrumpleWorld::ShowFrame(const Crumple::FFrame& Frame)
{
	for (const Crumple::FActor& Actor : Frame.Actors) ShowActor(Actor);
	TSet<FString> Present;
	for (const Crumple::FVehicleFrame& Motion : Frame.Vehicles)
	{
		Present.Add(Wide(Motion.Id));
		if (UCrumpleVehicleComponent* Vehicle = FindVehicle(Wide(Motion.Id))) Vehicle->Follow(Motion, Frame);
	}
	for (auto Spawned = SpawnedActors.CreateIterator(); Spawned; ++Spawned)
	{
		if (Present.Contains(Spawned.Key())) continue;
		if (IsValid(Spawned.Value())) Spawned.Value()->Destroy();
		Spawned.RemoveCurrent();
	}
	for (const Crumple::FCondition& Condition : Frame.Conditions)
	{
		if (UCrumpleVehicleComponent* Vehicle = FindVehicle(Wide(Condition.Id))) Vehicle->Apply(Condition);
	}
	for (const Crumple::FPose& Prop : Frame.Props)
	{
		if (UProceduralMeshComponent* Mesh = Scenery.FindRef(Wide(Prop.Id))) Mesh->SetWorldTransform(InUnreal(Prop.At, Prop.Rotation));
	}
	for (const Crumple::FEffect& Effect : Frame.Effects) OnEffect.Broadcast(Wide(Effect.Kind), Wide(Effect.Entity), InUnreal(Effect.At), Effect.Strength);
}

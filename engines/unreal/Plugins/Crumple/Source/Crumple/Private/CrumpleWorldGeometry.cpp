// What the level makes solid in the server.
#include "Chaos/TriangleMeshImplicitObject.h"
#include "Components/StaticMeshComponent.h"
#include "CrumpleBridge.h"
#include "CrumpleWorld.h"
#include "Engine/StaticMesh.h"
#include "EngineUtils.h"
#include "KismetProceduralMeshLibrary.h"
#include "Misc/EngineVersionComparison.h"
#include "PhysicsEngine/BodySetup.h"
#include "ProceduralMeshComponent.h"

using Crumple::InCrumple;

static Crumple::FStaticBox CrumpleBoxOf(const UStaticMeshComponent& Component)
{
	const FBox Bounds = Component.GetStaticMesh()->GetBoundingBox();
	const FTransform& Place = Component.GetComponentTransform();
	Crumple::FStaticBox Box;
	Box.Centre = InCrumple(Place.TransformPosition(Bounds.GetCenter()));
	// At least a centimetre, so that a flat plane can be a floor.
	Box.Size = Crumple::FromUnreal::Size(Crumple::Triple((Bounds.GetSize() * Place.GetScale3D().GetAbs()).ComponentMax(FVector::OneVector)));
	Box.Rotation = InCrumple(Place.GetRotation());
	return Box;
}

static void CrumpleAddVertex(const UStaticMeshComponent& Component, const FVector& Vertex, Crumple::FStaticMesh& Mesh)
{
	for (const double Metres : InCrumple(Component.GetComponentTransform().TransformPosition(Vertex))) Mesh.Vertices.push_back(Metres);
}

static void CrumpleAddRenderMesh(const UStaticMeshComponent& Component, Crumple::FGeometry& Geometry)
{
	UStaticMesh* Source = Component.GetStaticMesh();
	// Cooking drops the processor's copy of any other mesh. The editor has it, but must behave as the packaged game will.
	if (!Source->bAllowCPUAccess) return;
	for (int32 Section = 0; Section < Source->GetNumSections(0); ++Section)
	{
		TArray<FVector> Vertices, Normals;
		TArray<int32> Triangles;
		TArray<FVector2D> UVs;
		TArray<FProcMeshTangent> Tangents;
		UKismetProceduralMeshLibrary::GetSectionFromStaticMesh(Source, 0, Section, Vertices, Triangles, Normals, UVs, Tangents);
		if (Triangles.IsEmpty()) continue;
		Crumple::FStaticMesh& Mesh = Geometry.Meshes.emplace_back();
		for (const int32 Index : Triangles) Mesh.Triangles.push_back(Index);
		for (const FVector& Vertex : Vertices) CrumpleAddVertex(Component, Vertex, Mesh);
	}
}

/** Its complex collision, which is cooked by default. */
static void CrumpleAddCollisionMesh(const UStaticMeshComponent& Component, Crumple::FGeometry& Geometry)
{
	UBodySetup* Setup = Component.GetStaticMesh()->GetBodySetup();
	if (!Setup) return;
	Setup->CreatePhysicsMeshes();
#if UE_VERSION_OLDER_THAN(5, 4, 0)
	for (const auto& Source : Setup->ChaosTriMeshes)
#else
	for (const auto& Source : Setup->TriMeshGeometries)
#endif
	{
		Crumple::FStaticMesh& Mesh = Geometry.Meshes.emplace_back();
		for (const auto& Vertex : Source->Particles().XArray()) CrumpleAddVertex(Component, FVector(Vertex[0], Vertex[1], Vertex[2]), Mesh);
		const auto AddTriangles = [&Mesh](const auto& Triangles)
		{
			for (const auto& Triangle : Triangles) Mesh.Triangles.insert(Mesh.Triangles.end(), {Triangle[0], Triangle[1], Triangle[2]});
		};
		if (Source->Elements().RequiresLargeIndices()) AddTriangles(Source->Elements().GetLargeIndexBuffer());
		else AddTriangles(Source->Elements().GetSmallIndexBuffer());
	}
}

/** False if it has none that a packaged game could read. */
static bool CrumpleAddTriangles(const UStaticMeshComponent& Component, Crumple::FGeometry& Geometry)
{
	const std::size_t Before = Geometry.Meshes.size();
	CrumpleAddRenderMesh(Component, Geometry);
	if (Geometry.Meshes.size() == Before) CrumpleAddCollisionMesh(Component, Geometry);
	return Geometry.Meshes.size() > Before;
}

void ACrumpleWorld::SendGeometry()
{
	Crumple::FGeometry Geometry;
	for (TActorIterator<AActor> Actor(GetWorld()); Actor; ++Actor)
	{
		const bool bBox = Actor->ActorHasTag(TEXT("CrumpleBox"));
		if (!bBox && !Actor->ActorHasTag(TEXT("CrumpleMesh"))) continue;
		for (const UStaticMeshComponent* Component : TInlineComponentArray<UStaticMeshComponent*>(*Actor))
		{
			if (!Component->GetStaticMesh()) continue;
			if (bBox) Geometry.Boxes.push_back(CrumpleBoxOf(*Component));
			else if (!CrumpleAddTriangles(*Component, Geometry))
			{
				const std::string Name = Crumple::Narrow(Component->GetStaticMesh()->GetName());
				Report({"geometry", "The mesh " + Name + " is not solid in Crumple. Give it complex collision, or turn on its Allow CPU Access."});
			}
		}
	}
	bSentGeometry |= !Geometry.Boxes.empty() || !Geometry.Meshes.empty();
	if (bSentGeometry) Session.Request(Geometry);
}

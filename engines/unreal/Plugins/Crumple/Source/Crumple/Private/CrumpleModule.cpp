#include "CrumpleBridge.h"
#include "Interfaces/IPluginManager.h"
#include "Misc/Paths.h"
#include "Modules/ModuleManager.h"
#include "ProceduralMeshComponent.h"

IMPLEMENT_MODULE(FDefaultModuleImpl, Crumple)
DEFINE_LOG_CATEGORY(LogCrumple);

FString Crumple::PluginPath(const FString& Relative)
{
	return FPaths::ConvertRelativePathToFull(IPluginManager::Get().FindPlugin(TEXT("Crumple"))->GetBaseDir() / Relative);
}

UProceduralMeshComponent* Crumple::AddMesh(USceneComponent* Parent)
{
	UProceduralMeshComponent* Mesh = NewObject<UProceduralMeshComponent>(Parent->GetOwner());
	Mesh->SetCollisionEnabled(ECollisionEnabled::NoCollision);
	Mesh->SetupAttachment(Parent);
	Mesh->RegisterComponent();
	return Mesh;
}

void Crumple::DestroyTree(USceneComponent* Root)
{
	if (!IsValid(Root)) return;
	TArray<USceneComponent*> Below;
	Root->GetChildrenComponents(true, Below);
	for (USceneComponent* Child : Below) Child->DestroyComponent();
	Root->DestroyComponent();
}

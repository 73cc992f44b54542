using System.IO;
using UnrealBuildTool;

public class Crumple : ModuleRules
{
	public Crumple(ReadOnlyTargetRules Target) : base(Target)
	{
		PCHUsage = PCHUsageMode.UseExplicitOrSharedPCHs;
		// A project with older build settings would give it C++17.
		CppStandard = CppStandardVersion.Cpp20;
		PublicDependencyModuleNames.AddRange(new[] { "Core", "CoreUObject", "Engine", "ProceduralMeshComponent" });
		PrivateDependencyModuleNames.AddRange(new[] { "Chaos", "ChaosCore", "InputCore", "PhysicsCore", "Projects", "Sockets" });

		// Loose files, outside the .pak: another process reads the project, and the models are read as plain files.
		RuntimeDependencies.Add(Path.Combine(PluginDirectory, "Server", "..."), StagedFileType.NonUFS);
		RuntimeDependencies.Add(Path.Combine(PluginDirectory, "Models", "..."), StagedFileType.NonUFS);
	}
}

using System.Collections.Generic;
using System.IO;
using System.Linq;
using UnityEditor;
using UnityEditor.Build;
using UnityEditor.Build.Reporting;
using UnityEngine;

namespace Crumple
{
    /// <summary>
    /// A build keeps only the shader variants that its assets use, and Crumple's materials are made while the game runs.
    /// So for the length of a build, a Resources folder holds one material for each variant that the delivered models need.
    /// </summary>
    sealed class BuildMaterials : IPreprocessBuildWithReport, IPostprocessBuildWithReport
    {
        const string Folder = "Assets/CrumpleBuildMaterials";

        public int callbackOrder => 0;

        public void OnPreprocessBuild(BuildReport report)
        {
            AssetDatabase.DeleteAsset(Folder);
            Directory.CreateDirectory($"{Folder}/Resources");
            var files = Directory.Exists(CrumpleModels.Folder)
                ? Directory.GetFiles(CrumpleModels.Folder, "*.glb", SearchOption.AllDirectories)
                : new string[0];
            // Unity does not import StreamingAssets. The copies are outside Resources, so their meshes stay out of the build.
            for (var index = 0; index < files.Length; index++) File.Copy(files[index], $"{Folder}/{index}.glb", true);
            AssetDatabase.Refresh(ImportAssetOptions.ForceSynchronousImport);
            var materials = files.SelectMany((_, index) => AssetDatabase.LoadAllAssetsAtPath($"{Folder}/{index}.glb").OfType<Material>());
            var variants = new HashSet<string>();
            foreach (var source in materials.Append(CrumpleModels.ShapeMaterial).ToList())
            {
                if (!variants.Add($"{source.shader.name} {string.Join(" ", source.shaderKeywords.OrderBy(word => word))}")) continue;
                var placeholder = new Material(source);
                foreach (var texture in placeholder.GetTexturePropertyNameIDs()) placeholder.SetTexture(texture, null);
                AssetDatabase.CreateAsset(placeholder, $"{Folder}/Resources/Crumple{variants.Count}.mat");
            }
            AssetDatabase.SaveAssets();
        }

        public void OnPostprocessBuild(BuildReport report) => AssetDatabase.DeleteAsset(Folder);
    }
}

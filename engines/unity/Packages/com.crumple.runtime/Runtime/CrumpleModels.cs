using System;
using System.Collections.Generic;
using System.IO;
using System.Threading.Tasks;
using GLTFast;
using GLTFast.Materials;
using UnityEngine;

namespace Crumple
{
    /// <summary>Loads each model once, with glTFast, and hands out copies.</summary>
    public sealed class CrumpleModels : IDisposable
    {
        const float ShapeRoughness = 0.9f;

        readonly Dictionary<string, Task<(GltfImport Import, Json Extras)>> loads = new();
        readonly CrumpleWorld world;

        /// <summary>Models that were not delivered are asked of the world's server.</summary>
        public CrumpleModels(CrumpleWorld world) => this.world = world;

        public static string Folder => Path.Combine(Application.streamingAssetsPath, "CrumpleModels");

        /// <summary>For whatever has no model. A primitive's own material exists only in the editor under URP and HDRP.</summary>
        public static Material ShapeMaterial => MaterialGenerator.GetDefaultMaterialGenerator().GetDefaultMaterial();

        /// <summary>Builds a model under `parent`, and gives its <see cref="ModelExtras"/>. Null if it is missing, or `parent` has gone.</summary>
        public async Task<Json> Copy(string model, Transform parent)
        {
            if (model == null) return null;
            if (!loads.TryGetValue(model, out var load)) load = loads[model] = Load(model);
            var (import, extras) = await load;
            // The next connection may have it.
            if (import == null) loads.Remove(model);
            if (import == null || parent == null) return null;
            return await import.InstantiateMainSceneAsync(parent) && parent != null ? extras : null;
        }

        /// <summary>Colours whatever has the material "paint".</summary>
        public static void Paint(Transform model, Color colour)
        {
            var block = new MaterialPropertyBlock();
            block.SetColor(MaterialProperty.BaseColor, colour);
            foreach (var renderer in model.GetComponentsInChildren<Renderer>(true))
            {
                var materials = renderer.sharedMaterials;
                for (var index = 0; index < materials.Length; index++)
                    if (materials[index] != null && materials[index].name == "paint") renderer.SetPropertyBlock(block, index);
            }
        }

        public static Color Colour(string hex) => ColorUtility.TryParseHtmlString(hex, out var colour) ? colour : Color.grey;

        /// <summary>A primitive that is only drawn.</summary>
        public static Transform Shape(PrimitiveType type, Transform parent, Vector3 middle, Vector3 scale, Color colour)
        {
            var shape = GameObject.CreatePrimitive(type);
            UnityEngine.Object.DestroyImmediate(shape.GetComponent<Collider>());
            var block = new MaterialPropertyBlock();
            block.SetColor(MaterialProperty.BaseColor, colour);
            block.SetFloat(MaterialProperty.Metallic, 0);
            block.SetFloat(MaterialProperty.RoughnessFactor, ShapeRoughness);
            var renderer = shape.GetComponent<Renderer>();
            renderer.sharedMaterial = ShapeMaterial;
            renderer.SetPropertyBlock(block);
            shape.transform.SetParent(parent, false);
            (shape.transform.localPosition, shape.transform.localScale) = (middle, scale);
            return shape.transform;
        }

        /// <summary>Of the meshes under `model`, in its own axes.</summary>
        public static Bounds BoundsOf(Transform model)
        {
            var corners = new List<Vector3>();
            foreach (var filter in model.GetComponentsInChildren<MeshFilter>(true))
            {
                var box = filter.sharedMesh.bounds;
                for (var corner = 0; corner < 8; corner++)
                {
                    var point = box.min + Vector3.Scale(box.size, new Vector3(corner & 1, corner >> 1 & 1, corner >> 2));
                    corners.Add(model.InverseTransformPoint(filter.transform.TransformPoint(point)));
                }
            }
            return corners.Count == 0 ? new Bounds(Vector3.zero, Vector3.one) : GeometryUtility.CalculateBounds(corners.ToArray(), Matrix4x4.identity);
        }

        /// <summary>Scales a model, and stands the middle of its bounds' floor on its parent's origin.</summary>
        public static void Stand(Transform model, Bounds bounds, Vector3 scale) =>
            (model.localScale, model.localPosition) = (scale, -Vector3.Scale(new Vector3(bounds.center.x, bounds.min.y, bounds.center.z), scale));

        public static Transform Child(Transform parent, string name)
        {
            var child = new GameObject(name).transform;
            child.SetParent(parent, false);
            return child;
        }

        public async void Dispose()
        {
            var started = new List<Task<(GltfImport Import, Json Extras)>>(loads.Values);
            loads.Clear();
            foreach (var load in started) (await load).Import?.Dispose();
        }

        async Task<(GltfImport, Json)> Load(string model)
        {
            // With no pauses, so that a copy is whole before its parent can be destroyed.
            var import = new GltfImport(deferAgent: new UninterruptedDeferAgent());
            var reason = "glTFast refused it.";
            try
            {
                var bytes = ModelFiles.Read(model, Folder, world.Client);
                var extras = ModelExtras.Read(bytes);
                if (await import.Load(bytes, importSettings: new ImportSettings { GenerateMipMaps = true })) return (import, extras);
            }
            catch (Exception error) when (error is IOException or CrumpleException)
            {
                reason = error.Message;
            }
            Debug.LogWarning($"Crumple cannot read the model {model}: {reason}");
            import.Dispose();
            return (null, null);
        }
    }
}

using System;
using System.IO;

namespace Crumple
{
    public static class ModelFiles
    {
        /// <summary>The GLB of a model that a scene names, from the delivered folder or the server. `client` may be null.</summary>
        public static byte[] Read(string model, string folder, CrumpleClient client)
        {
            // Other names are built in or hold a hash, so their delivered files cannot be stale.
            var isFileName = model.EndsWith(".glb", StringComparison.OrdinalIgnoreCase);
            var path = Path.Combine(folder, isFileName ? model : model + ".glb");
            if (client == null || (!isFileName && File.Exists(path))) return File.ReadAllBytes(path);
            try
            {
                return client.Model(model);
            }
            catch (CrumpleException) when (File.Exists(path))
            {
                return File.ReadAllBytes(path);
            }
        }
    }
}

using System;
using System.Text;

namespace Crumple
{
    /// <summary>The extras of a .glb file, which an imported prefab does not keep: its size, hinges and strides.</summary>
    public static class ModelExtras
    {
        const int LengthAt = 12, TextAt = 20;

        /// <summary>An object with the "root" node's extras, and those of "nodes" and "animations" by name.</summary>
        public static Json Read(byte[] glb)
        {
            if (glb.Length < TextAt || Encoding.ASCII.GetString(glb, 0, 4) != "glTF" || BitConverter.ToUInt32(glb, LengthAt) > glb.Length - TextAt)
                throw new CrumpleException("malformed", "This is not a whole .glb file.");
            var document = Json.Parse(Encoding.UTF8.GetString(glb, TextAt, BitConverter.ToInt32(glb, LengthAt)));
            var extras = Json.Object();
            foreach (var list in new[] { "nodes", "animations" })
            {
                extras[list] = Json.Object();
                if (!document.Has(list)) continue;
                foreach (var item in document[list].Items)
                {
                    if (item.Has("name") && item.Has("extras")) extras[list][item["name"].AsString()] = item["extras"];
                    if (!extras.Has("root") && item["extras"].Has("size")) extras["root"] = item["extras"];
                }
            }
            return extras;
        }
    }
}
